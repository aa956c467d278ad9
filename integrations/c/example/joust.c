/* Two knights joust over a slow link, and each peer records its side.
 *
 *     joust A.ron.zst B.ron.zst                          plays ten seconds
 *     netinput-replay A.ron.zst --headless --exec joust  replays one side in this program
 *
 * With JOUST_BUG defined, a load forgets the random generator. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <netinput.h>

enum { PLAYERS = 2, TICKS = 600, LAG = 5, SAVES = LAG + 2, REACH = 40, CHARGE = 1, PARRY = 2 };

/* ---- The game ---- */

typedef uint8_t Buttons;

typedef struct {
    int8_t ride;
    Buttons buttons;
} Input;

typedef struct {
    float x;
    int16_t wounds;
    bool parrying;
} Knight;

typedef struct {
    Knight knights[PLAYERS];
    uint32_t random;
} State;

static uint32_t roll(uint32_t *random, uint32_t sides) {
    *random = *random * 1664525U + 1013904223U;
    return (*random >> 16U) % sides;
}

static void update(State *state, const Input *inputs) {
    for (int player = 0; player < PLAYERS; player++) {
        Knight *knight = &state->knights[player];
        knight->x = knight->x * 0.98F + (float)inputs[player].ride;
        knight->parrying = (inputs[player].buttons & PARRY) != 0;
    }
    NETINPUT_PROBE("generator", state->random);
    for (int player = 0; player < PLAYERS; player++) {
        Knight *rival = &state->knights[1 - player];
        const float gap = rival->x - state->knights[player].x;
        if ((inputs[player].buttons & CHARGE) && !rival->parrying && gap > -REACH && gap < REACH) {
            const uint32_t damage = 1 + roll(&state->random, 6);
            NETINPUT_PROBE("damage", damage);
            rival->wounds = (int16_t)(rival->wounds + (int)damage);
        }
    }
}

static void restore(State *state, const State *saved) {
    memcpy(state->knights, saved->knights, sizeof state->knights);
#ifndef JOUST_BUG
    state->random = saved->random;
#endif
}

/* ---- What netinput is told of it ---- */

NETINPUT_BITS(buttons_type, Buttons, "charge parry");
NETINPUT_STRUCT(input_type, Input,
                NETINPUT_FIELD(Input, ride, netinput_i8),
                NETINPUT_FIELD(Input, buttons, buttons_type));
NETINPUT_STRUCT(knight_type, Knight,
                NETINPUT_FIELD(Knight, x, netinput_f32),
                NETINPUT_FIELD(Knight, wounds, netinput_i16),
                NETINPUT_FIELD(Knight, parrying, netinput_bool));
NETINPUT_STRUCT(state_type, State,
                NETINPUT_ARRAY(State, knights, knight_type),
                NETINPUT_FIELD(State, random, netinput_u32));

static void start(void *state, const void *seed, int local_player) {
    (void)local_player;
    *(State *)state = (State){.knights = {{.x = -30}, {.x = 30}}, .random = *(const uint32_t *)seed};
}

static void step(void *state, const netinput_turn *turn) { update(state, turn->inputs); }

static void save(void *state, netinput_buffer *buffer) { netinput_write(buffer, state, sizeof(State)); }

static void load(void *state, const void *saved, size_t size) {
    (void)size;
    restore(state, saved);
}

static netinput_game describe(State *state) {
    return (netinput_game){
        .name = "joust",
        .tick_rate = 60,
        .input_type = &input_type,
        .setup_type = &netinput_u32,
        .state_type = &state_type,
        .state = state,
        .context = state,
        .start = start,
        .step = step,
        .save = save,
        .load = load,
        .max_rollback = LAG,
        .replace_existing = true,
    };
}

/* ---- Its netcode, which never tells netinput what is a guess or what is final ---- */

typedef struct {
    int player;
    State state;
    State saves[SAVES];           /* The states before the last few ticks. */
    Input inputs[TICKS][PLAYERS]; /* What each tick last ran with. */
    netinput_recorder *recorder;
} Peer;

static void run_tick(Peer *peer, int tick) {
    peer->saves[tick % SAVES] = peer->state;
    netinput_saved(peer->recorder, &peer->saves[tick % SAVES]);
    update(&peer->state, peer->inputs[tick]);
    netinput_advanced(peer->recorder, peer->inputs[tick], sizeof peer->inputs[tick], 0);
}

/* The rival's input of LAG ticks ago arrives. It is the guess for every tick since, up to `now`. */
static void receive(Peer *peer, const Peer *rival, int now) {
    const int first = now - LAG;
    const Input arrived = rival->inputs[first][rival->player];
    const bool was_guessed = memcmp(&peer->inputs[first][rival->player], &arrived, sizeof arrived) == 0;
    for (int tick = first; tick <= now; tick++) {
        peer->inputs[tick][rival->player] = arrived;
    }
    if (!was_guessed) {
        restore(&peer->state, &peer->saves[first % SAVES]);
        netinput_loaded(peer->recorder, &peer->saves[first % SAVES]);
        for (int tick = first; tick < now; tick++) {
            run_tick(peer, tick);
        }
    }
}

/* A bot holds an input for a while, and then picks another. */
static void play_bot(Input *held, uint32_t *random) {
    if (roll(random, 12) == 0) {
        held->ride = (int8_t)((int)roll(random, 3) - 1);
        held->buttons = (Buttons)roll(random, 3);
    }
}

static void play(Peer *peers) {
    Input held[PLAYERS] = {{0, 0}, {0, 0}};
    uint32_t bots = 7;
    for (int now = 0; now < TICKS; now++) {
        for (int player = 0; player < PLAYERS; player++) {
            if (now >= LAG) {
                receive(&peers[player], &peers[1 - player], now);
            }
            play_bot(&held[player], &bots);
            peers[player].inputs[now][player] = held[player];
            run_tick(&peers[player], now);
        }
        /* The peers compare the newest state for which both have every input. */
        const int settled = (now - LAG + 1) % SAVES;
        if (now >= LAG && peers[0].saves[settled].random != peers[1].saves[settled].random) {
            netinput_desync(peers[0].recorder, now - LAG);
            netinput_desync(peers[1].recorder, now - LAG);
        }
    }
}

int main(int argc, char **argv) {
    static Peer peers[PLAYERS];
    const uint32_t seed = 2024;
    if (netinput_is_replay()) {
        const netinput_game game = describe(&peers[0].state);
        return netinput_serve(&game);
    }
    if (argc != 1 + PLAYERS) {
        (void)fputs("usage: joust A.ron.zst B.ron.zst\n", stderr);
        return EXIT_FAILURE;
    }
    for (int player = 0; player < PLAYERS; player++) {
        const netinput_game game = describe(&peers[player].state);
        peers[player].player = player;
        start(&peers[player].state, &seed, player);
        peers[player].recorder = netinput_record(&game, argv[1 + player], &seed, player);
    }
    play(peers);
    int code = EXIT_SUCCESS;
    for (int player = 0; player < PLAYERS; player++) {
        if (!netinput_finish(&peers[player].recorder)) {
            (void)fprintf(stderr, "%s\n", netinput_error());
            code = EXIT_FAILURE;
        }
    }
    return code;
}
