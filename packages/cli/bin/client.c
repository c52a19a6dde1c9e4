/*
 * The resident compiler's client: `client FOLDER BIN DRIVER WORD...`. docs/project/resident.md has the design and the messages.
 *
 * It claims a resident process, or starts one, and hands it the command line. It runs each tool on that process's
 * behalf, so that clang and the linker have this one's streams, environment, limits and signals. Whatever goes wrong,
 * it becomes a plain `placement cc`.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LISTENER = 3, MOST_SEATS = 256, PATIENCE_MS = 5000, PAUSE_MS = 2 };

typedef struct {
  char *bytes;
  uint32_t length;
} Field;

static char **plain_command;
static int connection = -1;

static void run_plainly(void) {
  execvp("node", plain_command);
  fprintf(stderr, "placement: cannot start node (%s); put it on the PATH\n", strerror(errno));
  exit(127);
}

static void require(int holds) {
  if (!holds) run_plainly();
}

static char *path_in(const char *folder, const char *name) {
  char *path;
  require(asprintf(&path, "%s/%s", folder, name) >= 0);
  return path;
}

/* Messages are runs of fields: a length, and that many bytes. */

static void send_bytes(const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count = send(connection, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
    require(count > 0);
    done += count;
  }
}

static void send_field(const char *bytes, size_t length) {
  uint32_t header = length;
  require(header == length);
  send_bytes(&header, sizeof header);
  send_bytes(bytes, length);
}

static void send_text(const char *text) { send_field(text, strlen(text)); }

static void send_words(char **words) {
  Field all = {0};
  size_t length = 0;
  FILE *joined = open_memstream(&all.bytes, &length);
  for (require(joined != NULL); *words; words++) fwrite(*words, 1, strlen(*words) + 1, joined);
  require(fclose(joined) == 0);
  send_field(all.bytes, length);
}

static void receive_bytes(void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count = recv(connection, (char *)bytes + done, length - done, 0);
    require(count > 0);
    done += count;
  }
}

static Field receive_field(void) {
  Field field;
  receive_bytes(&field.length, sizeof field.length);
  require((field.bytes = calloc((size_t)field.length + 1, 1)) != NULL);
  receive_bytes(field.bytes, field.length);
  return field;
}

/* Finding a resident process. */

static uint64_t mixed(uint64_t hash, uint64_t number) {
  hash = (hash ^ number) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

static uint64_t with_file(uint64_t hash, const char *path, int with_changes) {
  struct stat file;
  require(stat(path, &file) == 0);
  hash = mixed(mixed(hash, file.st_dev), file.st_ino);
  return with_changes ? mixed(mixed(mixed(hash, file.st_ctim.tv_sec), file.st_ctim.tv_nsec), file.st_size) : hash;
}

/* A process serves only those who have its very build of Placement, and see the files as it does. */
static uint64_t identity(const char *bin) {
  uint64_t hash = with_file(0, path_in(bin, "../dist/bundle/command.js"), 1);
  hash = with_file(hash, path_in(bin, "../dist/bundle/command.bytecode"), 1);
  hash = with_file(with_file(with_file(hash, "/", 0), "/proc/self/ns/mnt", 0), "/proc/self/ns/user", 0);
  for (const char *option = getenv("NODE_OPTIONS"); option && *option; option++) hash = mixed(hash, *option);
  gid_t groups[256];
  int count = getgroups(256, groups);
  for (require(count >= 0); count > 0; count--) hash = mixed(hash, groups[count - 1]);
  return mixed(mixed(hash, getegid()), prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0));
}

/* A seat is a byte of one file, and whoever has it locked has that seat's process to itself. There is a spare one. */
static int claim_seat(const char *folder, uint64_t key) {
  cpu_set_t cores;
  int seats = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) + 1 : MOST_SEATS;
  int locks = open(path_in(folder, "seats"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  require(locks >= 0);
  for (int waited = 0; waited < PATIENCE_MS; waited += PAUSE_MS) {
    for (int seat = 0; seat < seats && seat < MOST_SEATS; seat++) {
      struct flock lock = {.l_type = F_WRLCK, .l_start = (key >> 12) * MOST_SEATS + seat, .l_len = 1};
      if (fcntl(locks, F_SETLK, &lock) == 0) return seat;
      require(errno == EAGAIN || errno == EACCES);
    }
    usleep(PAUSE_MS * 1000);
  }
  return run_plainly(), -1;
}

/* It keeps nothing of the build's: no stream, pipe, folder, session or blocked signal. */
static void become_resident(int listener, char *script, char *socket_path) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  int null = open("/dev/null", O_RDWR);
  for (int stream = 0; stream < 3; stream++) dup2(null, stream);
  dup2(listener, LISTENER);
  fcntl(LISTENER, F_SETFD, 0);
  DIR *open_files = opendir("/proc/self/fd");
  if (!open_files || null < 0 || setsid() < 0) _exit(1);
  for (struct dirent *file; (file = readdir(open_files));) {
    if (atoi(file->d_name) > LISTENER) fcntl(atoi(file->d_name), F_SETFD, FD_CLOEXEC);
  }
  /* Node would take longer to read them than to start. */
  unsetenv("NODE_EXTRA_CA_CERTS");
  char *whole_path = realpath(script, NULL);
  if (whole_path && chdir("/") == 0) execlp("node", "node", whole_path, "resident", "serve", socket_path, (char *)NULL);
  _exit(1);
}

static int try_connect(const struct sockaddr_un *address) {
  require((connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) >= 0);
  if (connect(connection, (const struct sockaddr *)address, sizeof *address) == 0) return 1;
  return close(connection), 0;
}

static void connect_or_start(const char *folder, const char *bin, char *script) {
  uint64_t key = identity(bin);
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t room = sizeof address.sun_path;
  int seat = claim_seat(folder, key);
  require(snprintf(address.sun_path, room, "%s/%016llx-%d.socket", folder, (unsigned long long)key, seat) < (int)room);
  if (try_connect(&address)) return;
  // The socket listens before Node starts, so the request simply waits in it.
  int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  unlink(address.sun_path);
  require(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && chmod(address.sun_path, 0600) == 0);
  require(listen(listener, 16) == 0);
  if (fork() == 0) become_resident(listener, script, address.sun_path);
  close(listener);
  require(try_connect(&address));
}

/* Doing as it says. */

static void write_all(int descriptor, Field field) {
  for (uint32_t done = 0; done < field.length;) {
    ssize_t count = write(descriptor, field.bytes + done, field.length - done);
    if (count < 0 && errno == EAGAIN) usleep(PAUSE_MS * 1000);
    else if (count < 0) return require(descriptor <= STDERR_FILENO);
    else done += count;
  }
}

static char **split_words(Field field) {
  char **words = calloc((size_t)field.length + 1, sizeof *words), **next = words;
  require(words != NULL);
  for (uint32_t at = 0; at < field.length; at += strlen(field.bytes + at) + 1) *next++ = field.bytes + at;
  return words;
}

static void send_captured(int file) {
  off_t length = file < 0 ? 0 : lseek(file, 0, SEEK_END);
  char *bytes = length == 0 ? "" : mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
  require(bytes != MAP_FAILED);
  send_field(bytes, length);
  if (length > 0) munmap(bytes, length);
}

/* A stream that isn't inherited is a file in memory, which unlike a pipe never fills. */
static void run_tool(void) {
  Field streams = receive_field(), command = receive_field(), input = receive_field();
  char **words = split_words(command), outcome[48];
  int files[3], status = 0;
  for (int stream = 0; stream < 3; stream++) {
    files[stream] = -1;
    if (streams.bytes[stream] != 'i') require((files[stream] = memfd_create("stream", MFD_CLOEXEC)) >= 0);
  }
  if (files[0] >= 0) write_all(files[0], input), lseek(files[0], 0, SEEK_SET);
  static volatile int error;
  error = 0;
  pid_t tool = vfork();
  if (tool == 0) {
    for (int stream = 0; stream < 3; stream++)
      if (files[stream] >= 0) dup2(files[stream], stream);
    execvp(words[0], words);
    error = errno;
    _exit(127);
  }
  require(tool > 0 && waitpid(tool, &status, 0) == tool);
  sprintf(outcome, "%d %d %d", error, WIFSIGNALED(status) ? WTERMSIG(status) : 0, WEXITSTATUS(status));
  send_text(outcome);
  send_captured(files[1]);
  for (int stream = 0; stream < 3; stream++) close(files[stream]);
  free(input.bytes);
}

static void send_request(char **words) {
  char *folder = getcwd(NULL, 0), facts[80];
  struct stat here;
  require(folder && stat(".", &here) == 0);
  mode_t mask = umask(0);
  umask(mask);
  sprintf(facts, "%u %llu %llu", mask, (unsigned long long)here.st_dev, (unsigned long long)here.st_ino);
  send_text("compile");
  send_words(words);
  send_words(environ);
  send_text(folder);
  send_text(facts);
}

/* What would make this process differ from a resident one in a way that no request can carry. */
static int is_special(void) {
  struct rlimit size;
  int has_streams = fcntl(0, F_GETFD) >= 0 && fcntl(1, F_GETFD) >= 0 && fcntl(2, F_GETFD) >= 0;
  int is_limited = getrlimit(RLIMIT_FSIZE, &size) != 0 || size.rlim_cur != RLIM_INFINITY;
  return !has_streams || is_limited || getenv("LD_PRELOAD");
}

int main(int count, char **arguments) {
  if (count < 4) return 0;
  char *folder = arguments[1], *bin = arguments[2], *script;
  if (asprintf(&script, "%s/placement.js", bin) < 0) return 1;
  plain_command = arguments + 1;
  plain_command[0] = "node";
  plain_command[1] = script;

  struct stat place;
  require(!is_special() && folder[0] == '/' && lstat(folder, &place) == 0);
  require(S_ISDIR(place.st_mode) && place.st_uid == geteuid() && (place.st_mode & 0777) == 0700);
  signal(SIGCHLD, SIG_DFL);
  connect_or_start(folder, bin, script);
  send_request(arguments + 3);
  for (;;) {
    char *order = receive_field().bytes;
    if (strcmp(order, "run") == 0) run_tool();
    else if (strcmp(order, "say") == 0) write_all(STDERR_FILENO, receive_field());
    else if (strcmp(order, "ping") == 0) send_text("");
    else if (strcmp(order, "exit") == 0) return atoi(receive_field().bytes);
    else run_plainly();
  }
}
