// The game that `conform` checks exact numbers, saves and probes with. It prints on every tick, with
// no line end, as a game might.
#include <array>
#include <cstdio>

#include <netinput.h>

namespace {

struct Input {
    bool flag;
    int64_t whole;
    double real;
};

struct State {
    int32_t ticks;
    std::array<Input, 2> inputs;
};

NETINPUT_STRUCT(input_type, Input,
                NETINPUT_FIELD(Input, whole, netinput_i64),
                NETINPUT_FIELD(Input, real, netinput_f64),
                NETINPUT_FIELD(Input, flag, netinput_bool));
NETINPUT_STRUCT(state_type, State,
                NETINPUT_FIELD(State, ticks, netinput_i32),
                NETINPUT_ARRAY(State, inputs, input_type));

} // namespace

int main() {
    static State state;
    netinput_game game{};
    game.name = "echo";
    game.tick_rate = 60;
    game.input_type = &input_type;
    game.state_type = &state_type;
    game.state = &state;
    game.start = [](void *, const void *, int) { state = {}; };
    game.step = [](void *, const netinput_turn *turn) {
        const auto *inputs = static_cast<const Input *>(turn->inputs);
        state.ticks++;
        state.inputs = {{inputs[0], inputs[1]}};
        NETINPUT_PROBE("ticks", state.ticks);
        NETINPUT_PROBE_FLOAT("real", inputs[0].real);
        std::printf("{\"netinput\":%d} ", state.ticks);
    };
    return netinput_serve(&game);
}
