import { type Field, type Metadata, type MetadataNode, textOf } from './metadata.js';

/**
 * The methods from which a debugger learns how to pass a C++ class by value, or that it can't: its copy and move
 * constructors, and its destructor. One that is deleted has no code, so the debugger refuses the call.
 */
export function copyingMethodsOf(metadata: Metadata, record: MetadataNode): MetadataNode[] {
  const [className] = textOf(record.fields.name).split('<');
  const refersToRecord = (field: Field | undefined): boolean => {
    const reference = metadata.node(field);
    if (!textOf(reference?.fields.tag).endsWith('reference_type')) return false;
    const referred = metadata.node(reference?.fields.baseType);
    const isConstant = referred?.fields.tag === 'DW_TAG_const_type';
    return (isConstant ? metadata.node(referred.fields.baseType) : referred) === record;
  };
  return metadata.list(record.fields.elements).filter(({ kind, fields }) => {
    const type = kind === 'DISubprogram' ? metadata.node(fields.type) : undefined;
    if (type?.kind !== 'DISubroutineType') return false;
    // The result and `this` come first.
    const parameters = metadata.node(type.fields.types)?.elements.slice(2) ?? [];
    if (fields.name === className) return parameters.length === 1 && refersToRecord(parameters[0]);
    return fields.name === `~${className}`;
  });
}
