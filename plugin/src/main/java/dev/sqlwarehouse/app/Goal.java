package dev.sqlwarehouse.app;

import java.util.Locale;

/** What the plugin can be asked to do. */
public enum Goal {
    RUN("build the selected models"),
    SNAPSHOT("record changes in the selected snapshots"),
    SEED("load the selected CSV files"),
    TEST("run the selected tests"),
    BUILD("all of these in graph order, testing rows before they are published"),
    COMPILE("render the SQL into target/warehouse/compiled"),
    LS("list the selected nodes"),
    SHOW("print the rows of a node (-Dselect) or a query (-Dsql)"),
    DEBUG("try the connection and load the project"),
    HELP("list goals and settings");

    private final String meaning;

    Goal(String meaning) {
        this.meaning = meaning;
    }

    String meaning() {
        return meaning;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
