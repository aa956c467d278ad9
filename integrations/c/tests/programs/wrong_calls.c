/* Every wrong call fails, with words that name the fault. It writes its traces in the working directory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <netinput.h>

typedef struct {
    uint8_t mode;
    int32_t cells[2][3];
    union {
        int32_t whole;
        float real;
    } either;
} State;

typedef struct {
    uint8_t bytes[5000];
} Huge;

NETINPUT_STRUCT(state_type, State, NETINPUT_FIELD(State, mode, netinput_u8), NETINPUT_GRID(State, cells, netinput_i32));
NETINPUT_STRUCT(too_wide, State, NETINPUT_FIELD(State, mode, netinput_u32));
NETINPUT_STRUCT(flattened, State, NETINPUT_ARRAY(State, cells, netinput_i32));
NETINPUT_STRUCT(twice, State, NETINPUT_FIELD(State, mode, netinput_u8), NETINPUT_FIELD(State, mode, netinput_u8));
NETINPUT_STRUCT(both_of_a_union, State, NETINPUT_FIELD(State, either.whole, netinput_i32),
                NETINPUT_FIELD(State, either.real, netinput_f32));
NETINPUT_STRUCT(of_another_struct, int32_t, NETINPUT_GRID(State, cells, netinput_i32));
NETINPUT_BITS(too_many_bits, uint8_t, "a:4 b:5");
NETINPUT_BITS(misspelt_bits, uint8_t, "a:x");
NETINPUT_BITS(large_bits, State, "a");
NETINPUT_BYTES(huge_type, Huge);

static int failures;
static State *state;
static netinput_recorder *recorder;
static const uint16_t inputs[65];

#define SUCCEEDS(call) check(__LINE__, call, NULL)
#define FAILS(call, words) check(__LINE__, call, words)

static void check(int line, bool succeeded, const char *words) {
    if (words ? succeeded || !strstr(netinput_error(), words) : !succeeded) {
        printf("line %d %s. The last error is: %s\n", line, succeeded ? "succeeded" : "failed", netinput_error());
        failures++;
    }
}

static netinput_game sound_game(void) {
    return (netinput_game){.name = "wrong",
                           .tick_rate = 60,
                           .input_type = &netinput_u16,
                           .state_type = &state_type,
                           .state = state,
                           .replace_existing = true};
}

static bool starts(netinput_game game, const char *path) {
    recorder = netinput_record(&game, path, NULL, 0);
    return recorder != NULL;
}

#define REFUSES(member, value, words)                                                                        \
    game = sound_game();                                                                                     \
    game.member = value;                                                                                     \
    FAILS(starts(game, "refused.ron.zst"), words)

static void save_nothing(void *context, netinput_buffer *buffer) {
    (void)context;
    (void)buffer;
}

static void save_from_null(void *context, netinput_buffer *buffer) {
    FAILS(netinput_write(buffer, context, 1), "`data` is NULL");
}

static void load_nothing(void *context, const void *saved, size_t size) {
    (void)context;
    (void)saved;
    (void)size;
}

static uint64_t checksum_that_calls_back(void *context) {
    (void)context;
    if (recorder) {
        FAILS(netinput_note(recorder, "inside"), "a callback may not");
        FAILS(netinput_finish(&recorder), "a callback may not");
    }
    return 1;
}

static void wrong_descriptions(void) {
    netinput_type endless = {.size = 4, .field_count = 1, .kind = NETINPUT_KIND_STRUCT};
    const netinput_field itself = {.name = "next", .type = &endless, .item_size = 4};
    const netinput_type no_kind = {.size = 4};
    netinput_game game;
    endless.fields = &itself;
    REFUSES(name, NULL, "`name` is NULL");
    REFUSES(name, "\xff", "not UTF-8");
    REFUSES(tick_rate, 0, "`tick_rate`");
    REFUSES(input_type, NULL, "`input_type` is NULL");
    REFUSES(input_type, &huge_type, "limit of 4096");
    REFUSES(input_type, &too_many_bits, "`b:5` does not fit");
    REFUSES(input_type, &misspelt_bits, "`a:x` is not NAME");
    REFUSES(setup_type, &netinput_u32, "the set-up is NULL");
    REFUSES(state, NULL, "give `state`");
    REFUSES(state_type, NULL, "needs a `state_type`");
    REFUSES(state_type, &too_wide, "`state_type`: `mode`: it has 1 bytes, and its type has 4");
    REFUSES(state_type, &flattened, "`cells`: it has 12 bytes");
    REFUSES(state_type, &twice, "`mode` is listed twice");
    REFUSES(state_type, &both_of_a_union, "overlap");
    REFUSES(state_type, &of_another_struct, "`cells` lies outside");
    REFUSES(state_type, &large_bits, "1, 2, 4 or 8 bytes");
    REFUSES(state_type, &endless, "nest deeper");
    REFUSES(state_type, &no_kind, "no type of kind 0");
    REFUSES(save, save_nothing, "both `save` and `load`");
    REFUSES(max_rollback, 5000, "`max_rollback`");
    game = sound_game();
    game.state = NULL;
    game.load = load_nothing;
    game.save = save_nothing;
    FAILS(starts(game, "refused.ron.zst"), "`save` wrote 0 bytes");
    game.save = save_from_null;
    FAILS(starts(game, "refused.ron.zst"), "a wrong call of netinput_write");
}

static void wrong_starts(void) {
    netinput_game game = sound_game();
    FAILS(netinput_record(NULL, "refused.ron.zst", NULL, 0), "the game is NULL");
    FAILS(netinput_record(&game, NULL, NULL, 0), "the path is NULL");
    FAILS(netinput_record(&game, "refused.ron.zst", inputs, 0), "needs a `setup_type`");
    FAILS(netinput_record(&game, "refused.ron.zst", NULL, 64), "64");
    FAILS(netinput_record(&game, "refused.ron.zst", NULL, -2), "`local_player`");
    FAILS(netinput_serve(&game) == 0, "`start` and `step`");
    SUCCEEDS(remove("refused.ron.zst") != 0);

    SUCCEEDS(starts(game, "kept.ron.zst") && netinput_finish(&recorder));
    FAILS(starts(game, "kept.ron.zst/inside.ron.zst"), "kept.ron.zst");
    game.replace_existing = false;
    FAILS(starts(game, "kept.ron.zst"), "already exists");
    FAILS(netinput_saved(recorder, state), "netinput_record failed: kept.ron.zst already exists");
    FAILS(netinput_finish(&recorder), "netinput_record failed: kept.ron.zst already exists");
}

static void start_and_advance(const char *path, int ticks) {
    SUCCEEDS(starts(sound_game(), path));
    for (int tick = 0; tick < ticks; tick++) {
        SUCCEEDS(netinput_advanced(recorder, inputs, 4, 0));
    }
}

static void calls_that_end_the_recording(void) {
    start_and_advance("stopped.ron.zst", 40);
    FAILS(netinput_advanced(recorder, inputs, 3, 0), "stopped at tick 40: 3 bytes are not the inputs");
    FAILS(netinput_advanced(recorder, inputs, 4, 0), "stopped at tick 40");
    FAILS(netinput_finish(&recorder), "stopped at tick 40");

    start_and_advance("wrong.ron.zst", 1);
    FAILS(netinput_advanced(recorder, inputs, sizeof inputs, 0), "1 to 64 players");
    FAILS(netinput_finish(&recorder), "1 to 64 players");

    start_and_advance("wrong.ron.zst", 1);
    FAILS(netinput_advanced(recorder, NULL, 4, 0), "`inputs` is NULL");
    FAILS(netinput_finish(&recorder), "`inputs` is NULL");

    start_and_advance("wrong.ron.zst", 1);
    FAILS(netinput_loaded(recorder, state), "netinput_saved was not given");
    FAILS(netinput_finish(&recorder), "netinput_saved was not given");

    start_and_advance("wrong.ron.zst", 0);
    SUCCEEDS(netinput_saved(recorder, state) && netinput_advanced(recorder, inputs, 4, 0));
    FAILS(netinput_finish(&recorder), "the trace is empty");
}

static void calls_that_do_no_harm(void) {
    netinput_game game = sound_game();
    game.checksum = checksum_that_calls_back;
    SUCCEEDS(starts(game, "unharmed.ron.zst") && netinput_advanced(recorder, inputs, 128, 0));
    FAILS(netinput_note(recorder, NULL), "the note is NULL");
    FAILS(netinput_desync(recorder, 1), "has not run");
    FAILS(netinput_desync(recorder, -1), "has not run");
    FAILS(NETINPUT_PROBE(NULL, 1), "the probe's name is NULL");
    FAILS(NETINPUT_PROBE_MEMORY("state", NULL, state_type), "the probe's address is NULL");
    FAILS(netinput_write(NULL, state, 1), "the buffer is NULL");
    SUCCEEDS(netinput_confirmed(recorder, -1) && netinput_confirmed(recorder, INT64_MAX));
    SUCCEEDS(netinput_finish(&recorder));
    FAILS(netinput_advanced(recorder, inputs, 4, 0), "the recorder is NULL");
    FAILS(netinput_finish(&recorder), "the recorder is NULL");
    FAILS(netinput_finish(NULL), "the recorder is NULL");
}

int main(void) {
    /* The padding and the union are never set, so valgrind tells if they are used. */
    state = malloc(sizeof *state);
    if (!state) {
        return EXIT_FAILURE;
    }
    state->mode = 1;
    memset(state->cells, 0, sizeof state->cells);
    wrong_descriptions();
    wrong_starts();
    calls_that_end_the_recording();
    calls_that_do_no_harm();
    free(state);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
