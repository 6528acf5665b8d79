package dev.sqlwarehouse.api;

/** Says how much a message matters. */
public enum Level {
    /** Each statement is logged at this level, just before it runs. */
    DEBUG,
    /** This is the level of progress and summaries. */
    INFO,
    /** Something deserves a look, and fails nothing. */
    WARN,
    /** Something has failed. */
    ERROR
}
