package dev.sqlwarehouse.api;

/** Says what a job does. Each goal is also one of the Maven plugin, and a verb of the packaged program. */
public enum Goal {
    RUN("run", "build the selected models"),
    SNAPSHOT("snapshot", "record changes in the selected snapshots"),
    SEED("seed", "load the selected CSV files"),
    INGEST("ingest", "run the selected pipes once"),
    TEST("test", "run the selected tests"),
    BUILD("build", "all of these in graph order, testing rows before they are published"),
    WATCH("watch", "keep pipes and dynamic tables fresh"),
    DEV("dev", "on each save, build and test what changed, and print its errors or first rows"),
    RETRY("retry", "redo what failed or was skipped in the last run"),
    CHECK("check", "bind all SQL against the engine, with no rows and no writes"),
    PLAN("plan", "tell what has changed, what that reaches, and whether a build would be refused"),
    DIFF("diff", "compare a sandbox's tables and views with those of its base (-Dbase)"),
    REWIND("rewind", "show, or with -Dapply make, a snapshot as it stood at an instant (-Dto)"),
    AUDIT("audit", "compare incremental and dynamic tables with a rebuild, and check snapshots"),
    FRESHNESS("freshness", "tell how old each source's newest row is"),
    PRUNE("prune", "list, or with -Ddrop drop, what the project built and no longer defines, or with -Dall a sandbox"),
    CALL("call", "run the statements that a macro yields (-Dmacro)"),
    COMPILE("compile", "render the SQL into target/warehouse/compiled"),
    LS("ls", "list the selected nodes"),
    SHOW("show", "print the rows of a node (-Dselect) or a query (-Dsql)"),
    DOCS("docs", "write the site, with column lineage and charts, into target/warehouse/site"),
    DEPS("deps", "install a dbt project's packages"),
    EDITOR("editor", "set up VS Code and IntelliJ: a schema for the YAML files, and highlighting for templates"),
    PACKAGE("package", "write the project as a program that needs only Java, into target/warehouse-app"),
    DEBUG("debug", "try the connection and load the project"),
    HELP("help", "list goals and settings");

    private final String word;

    private final String meaning;

    Goal(String word, String meaning) {
        this.word = word;
        this.meaning = meaning;
    }

    /** Returns one line of help. */
    public String meaning() {
        return meaning;
    }

    /** Returns the word that is typed for it. */
    @Override
    public String toString() {
        return word;
    }
}
