package spec

// EnvInstrument is set under -instrument, for code that runs before it has a chip to ask.
const EnvInstrument = "RCCE_INSTRUMENT"
