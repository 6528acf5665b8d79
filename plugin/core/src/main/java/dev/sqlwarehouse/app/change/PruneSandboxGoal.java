package dev.sqlwarehouse.app.change;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.change.SandboxRemoval;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Relation;
import java.util.Set;

/** Lists, or drops, a sandbox's schemas and state. */
public record PruneSandboxGoal(Connector connector, String schema, Log log) {
    public void execute(boolean drops) {
        SandboxRemoval found;
        try (Database database = connector.read()) {
            found = database.withSession(this::find);
        }
        if (found.schemas().isEmpty()) {
            log.info("Nothing to prune: there is no schema " + schema);
            return;
        }
        if (drops) {
            try (Database database =
                    connector.writingOnly(Set.copyOf(found.schemas())).write(Goal.PRUNE)) {
                database.useSession(session -> find(session).dropBuilt(session, log));
            }
            try (Session session = connector.engine().connect(connector.settings())) {
                find(session).dropState(session, log);
            }
        }
        for (String name : found.schemas()) {
            String relations =
                    found.relationsIn(name).stream().map(Relation::name).collect(joining(", "));
            log.info((drops ? "Dropped the schema " : "In the sandbox: the schema ")
                    + name
                    + (relations.isEmpty() || name.equals(connector.stateSchema()) ? "" : ", with " + relations));
        }
        if (!drops) {
            log.info("Pass -Ddrop to drop these");
        }
    }

    private SandboxRemoval find(Session session) {
        return new SandboxRemoval(session, connector.project(), schema);
    }
}
