// A game with no tables, whose state is a vector that it saves as bytes. Player 1 leaves half-way.
//
//     tally TRACE LOCAL_PLAYER
//
// TALLY=local makes one tick depend on the local player. TALLY=checksum gives the game its own checksum.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

#include <netinput.h>

namespace {

struct Pair {
    uint8_t low;
    uint8_t high;
};

NETINPUT_BYTES(pair_type, Pair);

bool is_variant(const std::string &name) {
    const char *variant = std::getenv("TALLY");
    return variant != nullptr && name == variant;
}

struct Tally {
    std::vector<uint32_t> sums;
    int local_player = -1;
};

Tally &tally_at(void *context) { return *static_cast<Tally *>(context); }

void start(void *context, const void *setup, int local_player) {
    tally_at(context).sums = {static_cast<const Pair *>(setup)->high};
    tally_at(context).local_player = local_player;
}

// After tick n there are n + 2 sums, so tick 39 adds bytes 160 to 163.
void step(void *context, const netinput_turn *turn) {
    Tally &tally = tally_at(context);
    const auto *inputs = static_cast<const Pair *>(turn->inputs);
    const bool strays = turn->tick == 39 && tally.local_player == 1 && is_variant("local");
    const Pair added = {static_cast<uint8_t>(inputs[0].high + inputs[1].low), static_cast<uint8_t>(strays)};
    NETINPUT_PROBE_MEMORY("added", &added, pair_type);
    tally.sums.push_back(tally.sums.front() + added.low + added.high + static_cast<uint32_t>(turn->present));
}

netinput_game describe(Tally &tally) {
    netinput_game game{};
    game.name = "tally";
    game.tick_rate = 59.94;
    game.input_type = &pair_type;
    game.setup_type = &pair_type;
    game.context = &tally;
    game.start = start;
    game.step = step;
    game.save = [](void *context, netinput_buffer *buffer) {
        for (const uint32_t sum : tally_at(context).sums) {
            netinput_write(buffer, &sum, sizeof sum);
        }
    };
    game.load = [](void *context, const void *saved, size_t size) {
        const auto *sums = static_cast<const uint32_t *>(saved);
        tally_at(context).sums.assign(sums, sums + size / sizeof(uint32_t));
    };
    if (is_variant("checksum")) {
        game.checksum = [](void *context) {
            return std::accumulate(tally_at(context).sums.begin(), tally_at(context).sums.end(), uint64_t{0});
        };
    }
    return game;
}

} // namespace

int main(int argc, char **argv) {
    Tally tally;
    const netinput_game game = describe(tally);
    if (netinput_is_replay()) {
        return netinput_serve(&game);
    }
    if (argc != 3) {
        return EXIT_FAILURE;
    }
    const Pair setup = {1, 200};
    start(&tally, &setup, argv[2][0] - '0');
    netinput_recorder *recorder = netinput_record(&game, argv[1], &setup, tally.local_player);
    for (uint8_t tick = 0; tick < 100; tick++) {
        const uint64_t absent = tick < 50 ? 0 : 2;
        const Pair inputs[] = {{0, tick}, {static_cast<uint8_t>(tick / 3), 0}};
        const netinput_turn turn = {inputs, 3 - absent, tick};
        step(&tally, &turn);
        netinput_advanced(recorder, inputs, sizeof inputs, absent);
    }
    netinput_desync(recorder, 45);
    netinput_note(recorder, "the last bell");
    if (!netinput_finish(&recorder)) {
        (void)std::fprintf(stderr, "%s\n", netinput_error());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
