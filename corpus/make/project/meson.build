project('tally', 'c', default_options: ['c_std=c17', 'warning_level=3', 'werror=true'])

compiler = meson.get_compiler('c')
findings = [
  '-DDIALECT="@0@"'.format(compiler.get_id()),
  '-DTAKES_WARNING=@0@'.format(compiler.has_argument('-Wshadow').to_int()),
  '-DTAKES_EMULATED_TLS=@0@'.format(compiler.has_argument('-femulated-tls').to_int()),
]

counter = shared_library('counter', 'tally.c', version: '1.0.0', gnu_symbol_visibility: 'hidden')
executable('tally', 'main.c', c_args: findings, link_with: counter, dependencies: dependency('threads'))
