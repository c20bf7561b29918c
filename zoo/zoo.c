// Slows llama-server in one chosen way. README.md defines the kinds and their sizes.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "llama_batch.h"

enum kind {
  UNIFORM, BUSY_STALL, SLEEPING_STALL, GROWTH, PREFILL, TOKENIZER, BUSY_SENDING, SLEEPING_SENDING,
  BATCH, WEAR, LEAK, IDLE_CPU, SLOW_START, GRAMMAR, RESTORE, CHAT_ROUTE, STALLED_ANSWER,
  PROBABILITIES, NO_TOP_K, LEAVERS, ADAPTER, EMBEDDINGS, IMAGES, KINDS
};

static const char *const NAMES[KINDS] = {
  "uniform", "busy_stall", "sleeping_stall", "growth", "prefill", "tokenizer", "busy_sending",
  "sleeping_sending", "batch", "wear", "leak", "idle_cpu", "slow_start", "grammar", "restore",
  "chat_route", "stalled_answer", "probabilities", "no_top_k", "leavers", "adapter", "embeddings",
  "images"
};

enum {
  STEPS_BETWEEN_STALLS = 10,
  GROWTH_ANSWER_TOKENS = 32,
  WEAR_ANSWERS = 10,
  SHORTEST_TIMED_PROMPT = 16,
  ANSWERS_BETWEEN_STALLS = 10,
  IDLE_PERIOD_NANOS = 10 * 1000 * 1000,
  SECOND = 1000 * 1000 * 1000
};

struct account {
  int64_t own_nanos;
  int64_t planted_nanos;
};

static enum kind kind;
static double size;
static struct account unread_account;
static struct account *account = &unread_account;

// The decoding thread writes these, and the HTTP threads and the idle spinner read them.
static _Atomic int64_t usual_step_nanos;
static _Atomic int64_t prompt_token_nanos;
static _Atomic int64_t last_decode_ended;
static _Atomic bool decoding;

// Whether the latest request uses the feature that the kind makes slow.
static _Atomic bool uses_feature;

static void refuse(const char *problem, const char *value) {
  fprintf(stderr, "zoo: %s: '%s'. See zoo/README.md.\n", problem, value);
  _exit(2);
}

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

static void open_account(const char *path) {
  int file = open(path, O_RDWR | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, sizeof *account) != 0) refuse("cannot write ZOO_ACCOUNT", path);
  account = mmap(NULL, sizeof *account, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (account == MAP_FAILED) refuse("cannot map ZOO_ACCOUNT", path);
  close(file);
}

// A mistyped plant must not leave a healthy server behind.
__attribute__((constructor)) static void read_settings(void) {
  while (kind < KINDS && strcmp(NAMES[kind], setting("ZOO_KIND")) != 0) kind++;
  if (kind == KINDS) refuse("unknown ZOO_KIND", setting("ZOO_KIND"));
  const char *text = setting("ZOO_SIZE");
  char *end;
  size = strtod(text, &end);
  if (end == text || *end || !(size >= 0 && size <= 1000)) {
    refuse("ZOO_SIZE is no number from 0 to 1000", text);
  }
  if (*setting("ZOO_ACCOUNT")) open_account(setting("ZOO_ACCOUNT"));
}

static int64_t now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (int64_t)time.tv_sec * SECOND + time.tv_nsec;
}

// A thread's CPU clock stands still while the process is frozen or pushed off its core.
static int64_t cpu_now(void) { return now(CLOCK_THREAD_CPUTIME_ID); }

static void burn(int64_t nanos) {
  if (nanos <= 0) return;
  int64_t end = cpu_now() + nanos;
  while (cpu_now() < end) {}
}

static void doze(int64_t nanos) {
  if (nanos <= 0) return;
  // The default slack of 50 microseconds would add much to a short sleep.
  prctl(PR_SET_TIMERSLACK, 1);
  struct timespec left = {nanos / SECOND, nanos % SECOND};
  while (nanosleep(&left, &left) != 0) {}
}

static void leak(void) {
  size_t bytes = size * (1 << 20);
  if (bytes == 0) return;
  mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}

static void *spin_while_idle(void *unused) {
  for (;;) {
    int64_t began = now(CLOCK_MONOTONIC);
    bool idle = !decoding && began - last_decode_ended > 5 * IDLE_PERIOD_NANOS;
    if (idle) burn(size * IDLE_PERIOD_NANOS);
    doze(began + IDLE_PERIOD_NANOS - now(CLOCK_MONOTONIC));
  }
  return unused;
}

// llama-bench gives its batches no positions. It clears the KV cache before each answer.
static int steps_since_clear;

void llama_memory_clear(void *memory, bool data) {
  __typeof__(llama_memory_clear) *real = dlsym(RTLD_NEXT, "llama_memory_clear");
  real(memory, data);
  steps_since_clear = 0;
}

static int steps_of(struct batch batch) {
  if (!batch.positions || !batch.sequences) return batch.count == 1 ? ++steps_since_clear : 0;
  return follow_answers(batch);
}

// The debt is carried from one answer to the next, so the size holds for answers of any length.
static int64_t due_stall(int64_t step_nanos) {
  static int steps;
  static int64_t debt;
  debt += size * step_nanos;
  if (++steps < STEPS_BETWEEN_STALLS) return 0;
  int64_t due = debt;
  steps = debt = 0;
  return due;
}

static void after_step(int64_t nanos, int step, int streams) {
  static int answers;
  answers += step == 1;
  usual_step_nanos += usual_step_nanos ? (nanos - usual_step_nanos) / 16 : nanos;
  if (kind == UNIFORM || uses_feature || (kind == BATCH && streams > 1)) burn(size * nanos);
  if (kind == BUSY_STALL) burn(due_stall(nanos));
  if (kind == SLEEPING_STALL) doze(due_stall(nanos));
  if (kind == GROWTH) burn(size * nanos * 2 * step / GROWTH_ANSWER_TOKENS);
  if (kind == WEAR) burn(size * nanos * (answers - 1) / WEAR_ANSWERS);
  if (kind == STALLED_ANSWER && answers % ANSWERS_BETWEEN_STALLS == 0) {
    burn(size * nanos * ANSWERS_BETWEEN_STALLS);
  }
  if (kind == LEAK && step == 1) leak();
}

static void after_prompt(int64_t nanos, int tokens) {
  if (tokens >= SHORTEST_TIMED_PROMPT) prompt_token_nanos = nanos / tokens;
  if (kind == PREFILL || (uses_feature && (kind == ADAPTER || kind == EMBEDDINGS))) {
    burn(size * nanos);
  }
}

int32_t llama_decode(void *context, struct batch batch) {
  static int32_t (*real)(void *, struct batch);
  static int64_t last_ended_on_cpu;
  if (!real) real = dlsym(RTLD_NEXT, "llama_decode");
  int step = steps_of(batch);
  // A step also holds the sampling of the token before it, as the time between two tokens does.
  int64_t began_on_cpu = step ? last_ended_on_cpu : cpu_now();
  decoding = true;
  int32_t status = real(context, batch);
  int64_t own_nanos = cpu_now() - began_on_cpu;
  int64_t returned = now(CLOCK_MONOTONIC);
  if (step) {
    after_step(own_nanos, step, batch.count);
    account->own_nanos += returned - last_decode_ended;
    account->planted_nanos += now(CLOCK_MONOTONIC) - returned;
  } else {
    after_prompt(own_nanos, batch.count);
  }
  last_decode_ended = now(CLOCK_MONOTONIC);
  decoding = false;
  last_ended_on_cpu = cpu_now();
  return status;
}

int32_t llama_tokenize(const void *vocabulary, const char *text, int32_t length, int32_t *tokens,
                       int32_t room, bool add_special, bool parse_special) {
  __typeof__(llama_tokenize) *real = dlsym(RTLD_NEXT, "llama_tokenize");
  int32_t count = real(vocabulary, text, length, tokens, room, add_special, parse_special);
  if (kind == TOKENIZER) burn(size * prompt_token_nanos * count);
  return count;
}

void *llama_sampler_init_grammar(const void *vocabulary, const char *grammar, const char *root) {
  __typeof__(llama_sampler_init_grammar) *real = dlsym(RTLD_NEXT, "llama_sampler_init_grammar");
  if (kind == GRAMMAR && grammar && *grammar) burn(size * usual_step_nanos);
  return real(vocabulary, grammar, root);
}

size_t llama_state_seq_set_data_ext(void *context, const uint8_t *state, size_t length,
                                    int32_t sequence, uint32_t flags) {
  __typeof__(llama_state_seq_set_data_ext) *real = dlsym(RTLD_NEXT, "llama_state_seq_set_data_ext");
  if (kind == RESTORE) burn(size * usual_step_nanos);
  return real(context, state, length, sequence, flags);
}

void *llama_sampler_init_top_k(int32_t k) {
  __typeof__(llama_sampler_init_top_k) *real = dlsym(RTLD_NEXT, "llama_sampler_init_top_k");
  if (kind == NO_TOP_K) uses_feature = k <= 0;
  return real(k);
}

int32_t llama_set_adapters_lora(void *context, void **adapters, size_t count, float *scales) {
  static __typeof__(llama_set_adapters_lora) *real;
  if (!real) real = dlsym(RTLD_NEXT, "llama_set_adapters_lora");
  if (kind == ADAPTER) uses_feature = count > 0 && scales[0] != 0;
  return real(context, adapters, count, scales);
}

void llama_set_embeddings(void *context, bool wanted) {
  static __typeof__(llama_set_embeddings) *real;
  if (!real) real = dlsym(RTLD_NEXT, "llama_set_embeddings");
  if (kind == EMBEDDINGS) uses_feature = wanted;
  real(context, wanted);
}

int32_t mtmd_helper_eval_chunk_single(void *encoder, void *context, const void *chunk, int32_t past,
                                      int32_t sequence, int32_t batch, bool logits, int32_t *end) {
  __typeof__(mtmd_helper_eval_chunk_single) *real =
      dlsym(RTLD_NEXT, "mtmd_helper_eval_chunk_single");
  int64_t began = cpu_now();
  int32_t status = real(encoder, context, chunk, past, sequence, batch, logits, end);
  if (kind == IMAGES) burn(size * (cpu_now() - began));
  return status;
}

static bool holds(const void *bytes, ssize_t length, const char *text) {
  return length > 0 && memmem(bytes, length, text, strlen(text));
}

ssize_t recv(int socket, void *bytes, size_t room, int flags) {
  static __typeof__(recv) *_Atomic real;
  if (!real) real = dlsym(RTLD_NEXT, "recv");
  ssize_t length = real(socket, bytes, room, flags);
  if (kind == PROBABILITIES && holds(bytes, length, "POST /")) uses_feature = false;
  if (kind == PROBABILITIES && holds(bytes, length, "probs\":")) uses_feature = true;
  // The server peeks to learn whether its client is still there.
  return kind == LEAVERS && size > 0 && (flags & MSG_PEEK) && length <= 0 ? 1 : length;
}

// Sending overlaps with decoding, so only a pace below the decoder's delays the answer. Sleeping up
// to a deadline keeps the cost of waking out of the size.
static void pace_chunks(void) {
  static _Thread_local int64_t last_due;
  int64_t due = last_due + (1 + size) * usual_step_nanos;
  int64_t arrived = now(CLOCK_MONOTONIC);
  doze(due - arrived);
  last_due = due > arrived ? due : arrived;
}

ssize_t send(int socket, const void *bytes, size_t length, int flags) {
  static __typeof__(send) *_Atomic real;
  if (!real) real = dlsym(RTLD_NEXT, "send");
  if ((kind == BUSY_SENDING || kind == SLEEPING_SENDING) && holds(bytes, length, "data: {")) {
    if (kind == BUSY_SENDING) burn(size * usual_step_nanos);
    else if (size > 0) pace_chunks();
  }
  if (kind == CHAT_ROUTE && size > 0 && holds(bytes, length, "chat.completion.chunk")) pace_chunks();
  ssize_t sent = real(socket, bytes, length, flags);
  return kind == LEAVERS && size > 0 && sent < 0 ? (ssize_t)length : sent;
}

void llama_backend_init(void) {
  void (*real)(void) = dlsym(RTLD_NEXT, "llama_backend_init");
  real();
  if (kind == SLOW_START) doze(size * SECOND);
  pthread_t spinner;
  if (kind == IDLE_CPU) pthread_create(&spinner, NULL, spin_while_idle, NULL);
}
