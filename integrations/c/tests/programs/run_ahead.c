/* Records the events of a GekkoNet session that runs two frames ahead, and reports a desync. */
#include <stdlib.h>

#include <netinput_gekkonet.h>

static uint32_t total;
static netinput_recorder *recorder;

static void start(void *context, const void *setup, int local_player) {
    (void)context;
    (void)setup;
    (void)local_player;
    total = 0;
}

static void step(void *context, const netinput_turn *turn) {
    (void)context;
    total = total * 31U + *(const uint8_t *)turn->inputs;
}

static void advance(uint8_t input) {
    const netinput_turn turn = {.inputs = &input};
    const GekkoGameEvent event = {GekkoAdvanceEvent, {.adv = {.inputs = &input, .input_len = 1}}};
    step(NULL, &turn);
    netinput_gekko_game_event(recorder, &event);
}

int main(int argc, char **argv) {
    const netinput_game game = {.name = "run-ahead",
                                .tick_rate = 60,
                                .input_type = &netinput_u8,
                                .state_type = &netinput_u32,
                                .state = &total,
                                .start = start,
                                .step = step};
    uint32_t saved = 0;
    const GekkoGameEvent save = {GekkoSaveEvent, {.save = {.state = (unsigned char *)&saved}}};
    const GekkoGameEvent load = {GekkoLoadEvent, {.load = {.state = (unsigned char *)&saved}}};
    const GekkoSessionEvent started = {GekkoSessionStarted, {.desynced = {.frame = 99}}};
    const GekkoSessionEvent desync = {GekkoDesyncDetected, {.desynced = {.frame = 89}}};
    if (netinput_is_replay()) {
        return netinput_serve(&game);
    }
    recorder = netinput_record(&game, argv[argc - 1], NULL, 0);
    for (uint8_t frame = 0; frame < 100; frame++) {
        advance(frame);
        saved = total;
        netinput_gekko_game_event(recorder, &save);
        advance(frame);
        advance(frame);
        total = saved;
        netinput_gekko_game_event(recorder, &load);
    }
    netinput_gekko_session_event(recorder, &started);
    netinput_gekko_session_event(recorder, &desync);
    return netinput_finish(&recorder) ? EXIT_SUCCESS : EXIT_FAILURE;
}
