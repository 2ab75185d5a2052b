// Package extern runs bots in other processes: exec:COMMAND, which speaks the JSON-lines protocol of docs/protocol.md,
// and bots' files, for which an [Adapter] speaks it. It knows no game.
//
// An observation is sent as its JSON, made by AppendJSON if it has that method. An action is read as its JSON, or as a
// string that the game's ParseAction reads.
//
// A bot may ask for the records of the game's flat view instead, as numpy bots and the adapters of the built-in games do.
//
// A Python adapter defines a subclass of playout_driver.Driver, which turns observations into calls of the user's class,
// and ends with serve(ThatClass); python/playout_plain.py is the simplest. playout_adapter sees to the protocol, random,
// prints and tracebacks. A Ruby adapter speaks the protocol itself.
package extern
