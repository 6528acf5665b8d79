package dev.sqlwarehouse.run;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Remembers which indexes, constraints and triggers a node's hooks made, so that a rebuild leaves those to the hooks. */
record HookAttachments(Session session, Positions positions, Relation relation) {
    Set<String> recorded() {
        return positions.of(reader()).values().keySet();
    }

    /** Runs hooks, and returns the step, if one is needed, that records what they have attached. */
    List<Step> watching(List<Hook> hooks, Consumer<Hook> runner) {
        if (hooks.isEmpty() && recorded().isEmpty()) {
            return List.of();
        }
        Set<String> before = session.attachments(relation);
        hooks.forEach(runner);
        Map<String, String> made = session.attachments(relation).stream()
                .filter(name -> recorded().contains(name) || !before.contains(name))
                .collect(toMap(name -> name, name -> "made"));
        return made.keySet().equals(recorded()) ? List.of() : List.of(positions.move(reader(), new Position(made)));
    }

    private String reader() {
        return positions.ofHooks(relation);
    }
}
