/* Gives GekkoNet's events to a netinput recorder. The manual is docs/c.md. */
#ifndef NETINPUT_GEKKONET_H
#define NETINPUT_GEKKONET_H

#include <gekkonet.h>

#include "netinput.h"

/* Call it for each event of gekko_update_session, after the game has handled that event. */
static inline bool netinput_gekko_game_event(netinput_recorder *recorder, const GekkoGameEvent *event) {
    /* A save's frame is the last one run, or the next when running ahead. Only its address is sure. */
    switch (event->type) {
    case GekkoAdvanceEvent:
        return netinput_advanced(recorder, event->data.adv.inputs, event->data.adv.input_len, 0);
    case GekkoSaveEvent:
        return netinput_saved(recorder, event->data.save.state);
    case GekkoLoadEvent:
        return netinput_loaded(recorder, event->data.load.state);
    default:
        return true;
    }
}

/* Call it for each event of gekko_session_events. GekkoDesyncDetected writes the black box. */
static inline bool netinput_gekko_session_event(netinput_recorder *recorder, const GekkoSessionEvent *event) {
    if (event->type == GekkoDesyncDetected) {
        return netinput_desync(recorder, event->data.desynced.frame);
    }
    return true;
}

#endif
