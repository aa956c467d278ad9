/* The few names of GekkoNet that netinput_gekkonet.h uses, so that it can be checked without GekkoNet. */
#ifndef STAND_IN_GEKKONET_H
#define STAND_IN_GEKKONET_H

enum { GekkoAdvanceEvent, GekkoSaveEvent, GekkoLoadEvent, GekkoSessionStarted, GekkoDesyncDetected };

typedef struct {
    int frame;
    const unsigned char *inputs;
    unsigned input_len;
    const unsigned char *state;
} StandInData;

typedef struct {
    int type;
    union {
        StandInData adv, save, load, desynced;
    } data;
} GekkoGameEvent, GekkoSessionEvent;

#endif
