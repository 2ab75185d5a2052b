// Package extern runs bots in other processes: exec:COMMAND, which speaks the JSON-lines protocol of docs/protocol.md,
// and bots' files, for which an [Adapter] speaks it. It knows no game.
//
// An observation is sent as its JSON, made by AppendJSON if it has that method. An action is read as its JSON, or as a
// string that the game's ParseAction reads.
//
// A Python adapter defines a subclass of playout_adapter.Driver, which turns observations into calls of the user's class,
// and ends with serve(ThatClass); python/playout_plain.py is the simplest. playout_adapter sees to the protocol, random,
// prints and tracebacks. A Ruby adapter speaks the protocol itself.
package extern
