/**
 * What stands in for a program's start-up code. It is compiled code, since no JavaScript can run in a forked child.
 *
 * The program needs a process without Node's threads: they would take the signals that it blocks, and outlive its
 * `pthread_exit`. So it runs in a child, and the parent only passes on signals, and ends as the child does.
 */
const FORK = `
internal data @child = i32 0

// A terminal's signals reach the child anyway, but for SIGHUP. So do those that it sends to its group.
internal function @pass_on(%signal: i32, %facts: ptr) {
  %codeAt = address %facts + 8
  %code: i32 = load %codeAt
  %senderAt = address %facts + 16
  %sender: i32 = load %senderAt
  %child: i32 = load @child
  %isSent = sle %code, 0
  %isOthers = ne %sender, %child
  %isHangUp = eq %signal, 1
  %isNews = select %isSent, %isOthers, %isHangUp
  branch %isNews, send, done
send:
  call @kill(%child, %signal)
  jump done
done:
  return
}

internal function @supervise(%child: i32) {
  store @child, %child
  %action: ptr = call @calloc(i64 1, i64 152)
  store %action, @pass_on
  %flagsAt = address %action + 136
  store %flagsAt, i32 0x10000004 // SA_RESTART | SA_SIGINFO
  ${[1, 2, 3, 10, 12, 15].map((signal) => `call @sigaction(i32 ${signal}, %action, null)`).join('\n  ')}
  %statusAt = reserve 4
  call @waitpid(%child, %statusAt, i32 0)
  %status: i32 = load %statusAt
  %signal = and %status, 0x7f
  %hasExited = eq %signal, 0
  branch %hasExited, exited, killed
exited:
  %code = lshr %status, 8
  call @_exit(%code)
  unreachable
killed:
  call @prctl(i32 4, i64 0) // PR_SET_DUMPABLE: the child's core is the one to keep.
  call @signal(%signal, null)
  call @raise(%signal)
  %shellCode = add %signal, 128
  call @_exit(%shellCode)
  unreachable
}

// It returns only if it can't fork.
function @start(%count: i32, %words: ptr, %constructors: ptr, %main: ptr) {
  var %signal: i32, %next: ptr
  %signal = copy 1
reset:
  call @signal(%signal, null)
  %signal = add %signal, 1
  %more = slt %signal, 32
  branch %more, reset, fork
fork:
  %child: i32 = call @fork()
  %isChild = eq %child, 0
  branch %isChild, prepare, check
check:
  %hasFailed = slt %child, 0
  branch %hasFailed, failed, parent
failed:
  return
parent:
  call @supervise(%child)
  unreachable
prepare:
  call @prctl(i32 1, i64 9) // PR_SET_PDEATHSIG, SIGKILL
  %name: ptr = load %words
  store @program_invocation_name, %name
  store @program_invocation_short_name, %name
  %errno: ptr = call @__errno_location()
  store %errno, i32 0
  %next = copy %constructors
  jump test
test:
  %environment: ptr = load @environ
  %constructor: ptr = load %next
  %isEnd = eq %constructor, null
  branch %isEnd, run, construct
construct:
  call %constructor(%count, %words, %environment)
  %next = address %next + 8
  jump test
run:
  %status: i32 = call %main(%count, %words, %environment)
  call @exit(%status)
  unreachable
}`;

const [FLUSH, FLUSH_WIDE] = ['_ZNSo5flushEv', '_ZNSt13basic_ostreamIwSt11char_traitsIwEE5flushEv'];
const STREAMS = ['_ZSt4cout', '_ZSt4cerr', '_ZSt4clog'].map((stream) => [FLUSH, stream]);
const WIDE_STREAMS = ['_ZSt5wcout', '_ZSt5wcerr', '_ZSt5wclog'].map((stream) => [FLUSH_WIDE, stream]);
const FLUSHES = [...STREAMS, ...WIDE_STREAMS];

/** Node's own exit handlers would wait for its threads. So ours runs before them, does the rest of `exit`, and ends there. */
const FINISH = `
${[...new Set(FLUSHES.flat())].map((name) => `weak declare @${name}`).join('\n')}

// In the loader's list, whose entries are each a \`struct link_map\`, the last library of Node's.
internal data @last_of_node = null

internal function @dynamic_entry(%library: ptr, %wanted: i64) -> i64 {
  var %entry: ptr
  %entriesAt = address %library + 16
  %entry = load %entriesAt
test:
  %tag: i64 = load %entry
  %valueAt = address %entry + 8
  %entry = address %entry + 16
  %isFound = eq %tag, %wanted
  branch %isFound, found, other
other:
  %isEnd = eq %tag, 0
  branch %isEnd, none, test
found:
  %value: i64 = load %valueAt
  return %value
none:
  return 0
}

internal function @destruct(%library: ptr) {
  var %left: i64
  %base: ptr = load %library
  %offset = call @dynamic_entry(%library, 26) // DT_FINI_ARRAY
  %left = call @dynamic_entry(%library, 28) // DT_FINI_ARRAYSZ
  %table = address %base + %offset
test:
  %isDone = eq %left, 0
  branch %isDone, done, next
next:
  %left = sub %left, 8
  %at = address %table + %left
  %destructor: ptr = load %at
  call %destructor()
  jump test
done:
  return
}

// A stream of C++ that was never set up has no table of methods.
internal function @flush(%flush: ptr, %stream: ptr) {
  %isAbsent = eq %stream, null
  branch %isAbsent, done, present
present:
  %methods: ptr = load %stream
  %isUnused = eq %methods, null
  branch %isUnused, done, used
used:
  call %flush(%stream)
  jump done
done:
  return
}

internal function @finish(%status: i32, %unused: ptr) {
  var %library: ptr
  %library = load @last_of_node
test:
  %nextAt = address %library + 24
  %library = load %nextAt
  %isEnd = eq %library, null
  branch %isEnd, flush, next
next:
  call @destruct(%library)
  jump test
flush:
  ${FLUSHES.map(([flush, stream]) => `call @flush(@${flush}, @${stream})`).join('\n  ')}
  call @fflush(null)
  call @_exit(%status)
  unreachable
}

// It is due before the program's libraries are opened, since they may print, and add exit handlers.
function @prepare() {
  var %next: ptr
  %next = call @dlopen(null, i32 1)
follow:
  store @last_of_node, %next
  %nextAt = address %next + 24
  %next = load %nextAt
  %isEnd = eq %next, null
  branch %isEnd, done, follow
done:
  %stream: ptr = load @stdout
  %buffer: ptr = call @malloc(i64 4096)
  %byLines: i32 = call @isatty(i32 1)
  call @setvbuf(%stream, %buffer, %byLines, i64 4096)
  call @on_exit(@finish, null)
  return
}`;

export const START = `
declare @environ
declare @program_invocation_name
declare @program_invocation_short_name
declare @stdout
${FORK}
${FINISH}`;
