package dev.sqlwarehouse.state;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Pipe;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Relation;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which node, of which kind, builds each relation. */
public final class Owners {
    /** The last node to claim a relation. */
    public record Owner(Relation relation, String project, String nodeId, String kind) {}

    private final StateSchema state;
    private final Dialect dialect;
    private final Map<Relation, Owner> byRelation = new LinkedHashMap<>();
    private long lastClaim;

    public Owners(Session session, StateSchema state) {
        this.state = state;
        this.dialect = session.dialect();
        String query =
                "select claim_number, schema_name, relation_name, project, node_id, kind from %s order by claim_number";
        for (Row row : state.read(session, StateTable.OWNERS, query)) {
            lastClaim = row.count(0);
            remember(new Owner(new Relation(row.text(1), row.text(2)), row.text(3), row.text(4), row.text(5)));
        }
    }

    private void remember(Owner owner) {
        byRelation.compute(
                dialect.identity(owner.relation()),
                (relation, earlier) -> owner.kind().isEmpty() ? null : owner);
    }

    public synchronized Optional<Owner> of(Relation relation) {
        return Optional.ofNullable(byRelation.get(dialect.identity(relation)));
    }

    public synchronized List<Owner> all() {
        return List.copyOf(byRelation.values());
    }

    /** Writes only what is not yet recorded, so a run of an unchanged project writes nothing here. */
    public synchronized void claim(Session session, String project, List<Buildable> nodes) {
        write(
                session,
                nodes.stream()
                        .map(node -> new Owner(
                                node.relation(),
                                project,
                                node instanceof Pipe pipe ? pipe.target().id() : node.id(),
                                node.kind()))
                        .filter(owner -> !of(owner.relation()).equals(Optional.of(owner)))
                        .distinct()
                        .toList());
    }

    /** Says that nothing owns these relations any more. */
    public synchronized void release(Session session, List<Relation> relations) {
        write(
                session,
                relations.stream()
                        .map(relation -> new Owner(relation, "", "", ""))
                        .toList());
    }

    private void write(Session session, List<Owner> changed) {
        String number = String.valueOf(++lastClaim);
        state.append(
                session,
                StateTable.OWNERS,
                changed.stream().map(owner -> row(number, owner)).toList());
        changed.forEach(this::remember);
    }

    private static List<@Nullable String> row(String number, Owner owner) {
        return Arrays.asList(
                number,
                owner.relation().schema(),
                owner.relation().name(),
                owner.project(),
                owner.nodeId(),
                owner.kind());
    }
}
