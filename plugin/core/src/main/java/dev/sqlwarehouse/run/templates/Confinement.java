package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.StartStatement;
import dev.sqlwarehouse.manifest.config.Hook;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps users' own statements within a sandbox. It lets through only those that are known to write nowhere else.
 *
 * @param schemas the sandbox's, in lower case; empty where the warehouse is no sandbox
 * @param isInBase whether the base has run a statement of {@code on-run-start} as it now is
 */
public record Confinement(Set<String> schemas, Predicate<StartStatement> isInBase, Log log) {
    public static final Confinement NONE = new Confinement(Set.of(), statement -> true, (level, message) -> {});

    public boolean isSandbox() {
        return !schemas.isEmpty();
    }

    public void tellLeftOut(String sql, Location place) {
        log.warn(new Problem(place, "this was left out, since it may write outside the sandbox: " + shown(sql), "")
                .toString());
    }

    private static String shown(String sql) {
        return Excerpt.of(sql.strip(), 100).replaceAll("\\s+", " ");
    }

    public SessionConfinement on(Session session) {
        return new SessionConfinement(
                schemas,
                relation -> session.catalog().list(schemas).relations().entrySet().stream()
                        .anyMatch(listed -> listed.getValue() == RelationKind.VIEW
                                && listed.getKey().lowerCase().equals(relation)),
                name -> session.dialect().pureFunctions().stream()
                        .flatMap(sql -> session.query(sql).stream())
                        .anyMatch(row -> row.text(0).equals(name)));
    }

    /** Without such a hook, the sandbox would show other rows than production will have. */
    public static WarehouseException cannotLeaveOut(String sql, Location place) {
        return new WarehouseException(
                place,
                "this may write outside the sandbox, and it may also change the node's rows, so it can be neither run nor left out: "
                        + shown(sql),
                "if the rows do not depend on it, write the hook as {sql: ..., in_sandbox: false}");
    }

    /** Refuses a node that relies on a changed statement of {@code on-run-start} which the sandbox had to leave out. */
    public void refuseWithoutStartStatements(Buildable node, Manifest manifest, Session session) {
        if (isSandbox()) {
            List<Hook> wanted =
                    manifest.onRunStart().stream().filter(Hook::inSandboxes).toList();
            for (StartStatement statement : StartStatement.behind(
                    Buildable.allSql(node.queries(), node.storage()), StartStatement.of(wanted))) {
                boolean ran = wanted.stream()
                        .filter(hook -> hook.location().equals(statement.location()))
                        .allMatch(hook -> hook.again().isEmpty()
                                && on(session).holds(hook.sql().text()));
                if (!ran && !isInBase.test(statement)) {
                    throw cannotLeaveOut(statement.sql(), statement.location());
                }
            }
        }
    }
}
