/**
 * `npm run api`: has API Extractor rewrite the report of each package's main entry, or with `--check` fails if one is
 * out of date. Either way it fails if an export mentions a type that is not exported.
 */
import { resolve } from 'node:path';
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
  type ExtractorMessage,
} from '@microsoft/api-extractor';
import { folderOf, packageNames } from './packaging/workspace.js';
import { toolCommand } from './system/options.js';

function configOf(name: string): ExtractorConfig {
  const projectFolder = resolve(folderOf(name));
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve(projectFolder, 'package.json'),
    configObject: {
      projectFolder,
      mainEntryPointFilePath: '<projectFolder>/dist/index.d.ts',
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { module: 'nodenext', lib: ['es2023'], strict: true, skipLibCheck: true },
        },
      },
      apiReport: {
        enabled: true,
        reportFolder: '<projectFolder>',
        reportTempFolder: resolve('node_modules/.cache/api'),
      },
      messages: {
        extractorMessageReporting: {
          'ae-forgotten-export': { logLevel: ExtractorLogLevel.Error, addToApiReportFile: false },
        },
      },
    },
  });
}

/** Left to itself it would name files without their package, and say which compiler it uses for each. */
function messageCallback(message: ExtractorMessage): void {
  message.handled = true;
  if (message.logLevel === ExtractorLogLevel.Error || message.logLevel === ExtractorLogLevel.Warning)
    console.error(message.formatMessageWithLocation(process.cwd()));
}

const { check = false } = toolCommand('api').option('--check', 'write nothing').parse().opts<{ check?: true }>();

const configs = packageNames().map(configOf);
// One program for all the packages reads each declaration file once.
const compilerState = CompilerState.create(configs[0], {
  additionalEntryPoints: configs.map((config) => config.mainEntryPointFilePath),
});

for (const config of configs) {
  const result = Extractor.invoke(config, {
    compilerState,
    localBuild: !check,
    printApiReportDiff: check,
    messageCallback,
  });
  if (!result.succeeded) process.exitCode = 1;
  if (check && result.apiReportChanged) console.error('If the change is meant, run `npm run api` and add a changeset.');
}
