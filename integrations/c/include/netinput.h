/* Records a game in C or C++ as a netinput trace, and lets its own executable replay one.
 *
 * A call that fails returns false or NULL, and netinput_error says why. Any thread may call.
 * Use this header with the library of the same release. The manual is docs/c.md. */
#ifndef NETINPUT_H
#define NETINPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Describing memory ---- */

enum {
    NETINPUT_KIND_BYTES = 1,
    NETINPUT_KIND_BOOL = 2,
    NETINPUT_KIND_INT = 3,
    NETINPUT_KIND_UINT = 4,
    NETINPUT_KIND_FLOAT = 5,
    NETINPUT_KIND_BITS = 6,
    NETINPUT_KIND_STRUCT = 7
};

/* What some memory holds. Use one of the scalars below, or make one with a macro. */
typedef struct netinput_type {
    size_t size;
    const struct netinput_field *fields; /* Of a struct. */
    size_t field_count;
    const char *bits; /* The names of NETINPUT_BITS. */
    int32_t kind;
} netinput_type;

/* One row of a struct's table. */
typedef struct netinput_field {
    const char *name;
    const netinput_type *type;
    size_t offset;
    size_t item_size; /* The size of the member, or of one of its items. It must be the type's. */
    size_t rows;      /* The length of an array, or 0. */
    size_t columns;   /* The second length of a grid, or 0. */
} netinput_field;

static const netinput_type netinput_bool = {1, NULL, 0, NULL, NETINPUT_KIND_BOOL};
static const netinput_type netinput_i8 = {1, NULL, 0, NULL, NETINPUT_KIND_INT};
static const netinput_type netinput_i16 = {2, NULL, 0, NULL, NETINPUT_KIND_INT};
static const netinput_type netinput_i32 = {4, NULL, 0, NULL, NETINPUT_KIND_INT};
static const netinput_type netinput_i64 = {8, NULL, 0, NULL, NETINPUT_KIND_INT};
static const netinput_type netinput_u8 = {1, NULL, 0, NULL, NETINPUT_KIND_UINT};
static const netinput_type netinput_u16 = {2, NULL, 0, NULL, NETINPUT_KIND_UINT};
static const netinput_type netinput_u32 = {4, NULL, 0, NULL, NETINPUT_KIND_UINT};
static const netinput_type netinput_u64 = {8, NULL, 0, NULL, NETINPUT_KIND_UINT};
static const netinput_type netinput_f32 = {4, NULL, 0, NULL, NETINPUT_KIND_FLOAT};
static const netinput_type netinput_f64 = {8, NULL, 0, NULL, NETINPUT_KIND_FLOAT};

/* Defines `name`, the type of the struct T, from one row for each member that counts. */
#define NETINPUT_STRUCT(name, T, ...)                                                                        \
    static const netinput_field name##_fields[] = {__VA_ARGS__};                                             \
    static const netinput_type name = {sizeof(T), name##_fields,                                             \
                                       sizeof(name##_fields) / sizeof(netinput_field), NULL,                 \
                                       NETINPUT_KIND_STRUCT}

/* The rows: a member, an array, and an array of arrays. `type` is that of one item. */
#define NETINPUT_FIELD(T, member, type)                                                                      \
    { #member, &(type), offsetof(T, member), sizeof(NETINPUT_MEMBER_(T, member)), 0, 0 }
#define NETINPUT_ARRAY(T, member, type)                                                                      \
    {                                                                                                        \
        #member, &(type), offsetof(T, member), sizeof(NETINPUT_MEMBER_(T, member)[0]),                       \
            NETINPUT_LENGTH_(NETINPUT_MEMBER_(T, member)), 0                                                 \
    }
#define NETINPUT_GRID(T, member, type)                                                                       \
    {                                                                                                        \
        #member, &(type), offsetof(T, member), sizeof(NETINPUT_MEMBER_(T, member)[0][0]),                    \
            NETINPUT_LENGTH_(NETINPUT_MEMBER_(T, member)), NETINPUT_LENGTH_(NETINPUT_MEMBER_(T, member)[0])  \
    }

/* Defines `name`, the type of an integer of flags or of a struct of bit-fields, of 1, 2, 4 or 8 bytes.
 * `names` lists the bits from the lowest, as in "jump fire weapon:3". The name _ passes over a bit. */
#define NETINPUT_BITS(name, T, names)                                                                        \
    static const netinput_type name = {sizeof(T), NULL, 0, names, NETINPUT_KIND_BITS}

/* Defines `name`, a type with no table. Every byte of T counts, so its padding must be zeroed. */
#define NETINPUT_BYTES(name, T) static const netinput_type name = {sizeof(T), NULL, 0, NULL, NETINPUT_KIND_BYTES}

#ifdef __cplusplus
/* NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type. */
#define NETINPUT_MEMBER_(T, member) (static_cast<T *>(nullptr)->member)
#else
#define NETINPUT_MEMBER_(T, member) (((T *)0)->member)
#endif
#define NETINPUT_LENGTH_(array) (sizeof(array) / sizeof((array)[0]))

/* ---- Describing the game ---- */

/* What a replay gives the game to run one tick. */
typedef struct netinput_turn {
    const void *inputs; /* An array of 64 inputs, by player. One that was never given is all zeros. */
    uint64_t present;   /* Bit n is set if player n is in the match. */
    int64_t tick;       /* The first is 0. */
} netinput_turn;

/* Where a game's `save` puts its bytes, with netinput_write. */
typedef struct netinput_buffer netinput_buffer;

/* One description serves recording and replaying. Leave zero what you do not need. The library
 * copies it and its tables. No exception or longjmp may leave a callback. */
typedef struct netinput_game {
    const char *name;                /* Required. */
    const char *build;               /* A version or a commit. */
    double tick_rate;                /* Required: ticks a second. */
    const netinput_type *input_type; /* Required: one player's input. */
    const netinput_type *setup_type; /* What a match starts from, such as a seed. */
    const netinput_type *state_type; /* Required with `state`. Otherwise it describes what `save` writes. */
    void *state;                     /* The live state. If it is NULL, the state is what `save` writes. */
    void *context;                   /* Given to each callback. */

    /* Required to replay. `local_player` is -1 if the run stands for nobody's machine. */
    void (*start)(void *context, const void *setup, int local_player);
    void (*step)(void *context, const netinput_turn *turn);
    /* The code that the game rolls back with: both or neither. Without them, `state` is copied whole. */
    void (*save)(void *context, netinput_buffer *buffer);
    void (*load)(void *context, const void *saved, size_t size);
    /* The game's own checksum. Without it, one is worked out from the state. */
    uint64_t (*checksum)(void *context);

    uint32_t max_rollback;      /* The most ticks that a load can undo, run-ahead included. 0 means 32. */
    uint32_t black_box_seconds; /* How far back netinput_desync reaches. 0 means 5. */
    bool replace_existing;      /* Otherwise a trace file that is there already is an error. */
    bool without_probes;        /* Keeps no probes in the black box, so that they cost nothing in play. */
} netinput_game;

/* Adds bytes to a save. Call it only from the `save` that was given the buffer. */
bool netinput_write(netinput_buffer *buffer, const void *data, size_t size);

/* ---- Recording ---- */

typedef struct netinput_recorder netinput_recorder;

/* Starts a trace, once the game is in its first state. `path` is UTF-8, and its folders are made.
 * `setup` is NULL if there is no setup_type, and `local_player` is -1 for a spectator. */
netinput_recorder *netinput_record(const netinput_game *game, const char *path, const void *setup,
                                   int local_player);

/* The game has run a tick with `size` bytes of inputs, one player's after another's. Bit n of `absent`
 * is set if player n is not in the match. It reads the game's state. */
bool netinput_advanced(netinput_recorder *recorder, const void *inputs, size_t size, uint64_t absent);

/* The game has saved its state in, or loaded it from, the memory at `slot`. The address only tells
 * one save from another, and is never read. */
bool netinput_saved(netinput_recorder *recorder, const void *slot);
bool netinput_loaded(netinput_recorder *recorder, const void *slot);

/* Every tick up to this one has run with its final inputs. It is for netcode that knows: from the
 * first call on, it takes the place of max_rollback. */
bool netinput_confirmed(netinput_recorder *recorder, int64_t tick);

/* Peers disagree about the state after this tick, whose inputs are final. It writes the black box. */
bool netinput_desync(netinput_recorder *recorder, int64_t tick);

/* Leaves a note on the last tick. */
bool netinput_note(netinput_recorder *recorder, const char *text);

/* Closes the trace, frees the recorder and sets it to NULL. It fails if anything went wrong on the
 * way. Only this call and netinput_record wait for the disk. */
bool netinput_finish(netinput_recorder **recorder);

/* Why this thread's last failed call failed, or "". The text lasts until its next failure. */
const char *netinput_error(void);

/* ---- Probes ---- */

/* Notes a name and a value at this line. Two runs part at their first probe that differs. A probe does
 * nothing unless it is on the thread that runs the tick, and netinput or a recorder wants it. */
#define NETINPUT_PROBE(name, integer) netinput_probe_int(name, __FILE__, __LINE__, integer)
#define NETINPUT_PROBE_FLOAT(name, number) netinput_probe_float(name, __FILE__, __LINE__, number)
#define NETINPUT_PROBE_MEMORY(name, address, type) netinput_probe_memory(name, __FILE__, __LINE__, address, &(type))

/* The same, for a function or a macro that passes on its caller's place. */
bool netinput_probe_int(const char *name, const char *file, int line, int64_t value);
bool netinput_probe_float(const char *name, const char *file, int line, double value);
bool netinput_probe_memory(const char *name, const char *file, int line, const void *address,
                           const netinput_type *type);

/* ---- Replaying ---- */

/* Whether netinput started this process, to replay in it. */
bool netinput_is_replay(void);

/* Answers netinput's requests until it has done, and returns the exit code for `main`. From this call
 * on, whatever the game prints to stdout goes to stderr. */
int netinput_serve(const netinput_game *game);

#ifdef __cplusplus
}
#endif

#endif
