package extern

// StartTime lets a test shorten the wait for a greeting.
var StartTime = &minStartTime
