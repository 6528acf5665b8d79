package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Check;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.Pipe;
import dev.sqlwarehouse.compile.Seed;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.compile.Source;
import dev.sqlwarehouse.materialize.Audit;
import java.util.Locale;

/** What the plugin can be asked to do. */
public enum Goal {
    RUN("build the selected models"),
    SNAPSHOT("record changes in the selected snapshots"),
    SEED("load the selected CSV files"),
    INGEST("run the selected pipes once"),
    TEST("run the selected tests"),
    BUILD("all of these in graph order, testing rows before they are published"),
    WATCH("keep pipes and dynamic tables fresh"),
    RETRY("redo what failed or was skipped in the last run"),
    CHECK("bind all SQL against the engine, with no rows and no writes"),
    AUDIT("compare incremental and dynamic tables with a rebuild, and check snapshots"),
    FRESHNESS("tell how old each source's newest row is"),
    PRUNE("list, or with -Ddrop drop, what the project built and no longer defines"),
    COMPILE("render the SQL into target/warehouse/compiled"),
    LS("list the selected nodes"),
    SHOW("print the rows of a node (-Dselect) or a query (-Dsql)"),
    DOCS("write the site, with column lineage and charts, into target/warehouse/site"),
    DEBUG("try the connection and load the project"),
    HELP("list goals and settings");

    private final String meaning;

    Goal(String meaning) {
        this.meaning = meaning;
    }

    String meaning() {
        return meaning;
    }

    /** Whether the goal works on such a node, once it is selected. */
    boolean takes(Node node) {
        boolean runs = node instanceof Check || (node instanceof Buildable built && !built.isEphemeral());
        return switch (this) {
            case RUN -> runs && node instanceof Model;
            case SNAPSHOT -> node instanceof Snapshot;
            case SEED -> node instanceof Seed;
            case INGEST -> node instanceof Pipe;
            case TEST -> node instanceof Check;
            case AUDIT -> Audit.applies(node);
            case FRESHNESS ->
                node instanceof Source source && source.freshness().isPresent();
            default -> runs;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
