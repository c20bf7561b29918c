// Makes a real llama-server keep the pace of a large model on a card. See README.md.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "llama_batch.h"

static const double START_LUCK = 0.005;
static const double STEP_NOISE = 0.02;
static const double STEPS_PER_FURTHER_TOKEN = 0.02;
static const double DEPTH_THAT_DOUBLES_A_STEP = 64000;

static double step_seconds;

// A fault that shows only at real sizes: steps that meet all three conditions are slower.
static struct { double factor, depth, answer_tokens, streams; } fault;

// A mistyped setting must not leave a server of another pace behind.
static double setting(const char *name, double usual) {
  const char *text = getenv(name);
  if (!text) return usual;
  char *end;
  double value = strtod(text, &end);
  if (end == text || *end || !(value >= 0 && value <= 100000)) {
    fprintf(stderr, "paced: %s is no number from 0 to 100000: '%s'\n", name, text);
    _exit(2);
  }
  return value;
}

static double gaussian(void) {
  return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static void sleep_until(double due) {
  prctl(PR_SET_TIMERSLACK, 1);
  struct timespec time = {(time_t)due, (long)(fmod(due, 1) * 1e9)};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) != 0) {}
}

// The file stays open, so its lock lasts as long as the process.
static void take_the_card(const char *path) {
  int card = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (card < 0) {
    perror("paced: cannot write PACED_CARD");
    _exit(2);
  }
  if (flock(card, LOCK_EX | LOCK_NB) != 0) {
    dprintf(card, "refused\n");
    fprintf(stderr, "cudaMalloc failed: out of memory\n");
    _exit(1);
  }
  dprintf(card, "load\n");
}

void llama_backend_init(void) {
  void (*real)(void) = dlsym(RTLD_NEXT, "llama_backend_init");
  real();
  if (step_seconds > 0) return;
  long seed;
  if (getrandom(&seed, sizeof seed, 0) != sizeof seed) _exit(2);
  srand48(seed);
  step_seconds = setting("PACED_STEP_MS", 25) / 1000 * exp(START_LUCK * gaussian());
  fault.factor = setting("PACED_FAULT_FACTOR", 1);
  fault.depth = setting("PACED_FAULT_DEPTH", 0);
  fault.answer_tokens = setting("PACED_FAULT_ANSWER_TOKENS", 0);
  fault.streams = setting("PACED_FAULT_STREAMS", 0);
  if (getenv("PACED_CARD")) take_the_card(getenv("PACED_CARD"));
  sleep_until(now() + setting("PACED_LOAD_SECONDS", 20));
}

int32_t llama_decode(void *context, struct batch batch) {
  static int32_t (*real)(void *, struct batch);
  if (!real) real = dlsym(RTLD_NEXT, "llama_decode");
  double began = now();
  int32_t status = real(context, batch);
  double depth = batch.positions ? batch.positions[batch.count - 1] : 0;
  double steps = 1 + STEPS_PER_FURTHER_TOKEN * (batch.count - 1);
  double slowing = (1 + depth / DEPTH_THAT_DOUBLES_A_STEP) * exp(STEP_NOISE * gaussian());
  int answer_tokens = batch.positions && batch.sequences ? follow_answers(batch) : 0;
  if (answer_tokens > fault.answer_tokens && depth >= fault.depth && batch.count >= fault.streams) {
    slowing *= fault.factor;
  }
  sleep_until(began + step_seconds * steps * slowing);
  return status;
}
