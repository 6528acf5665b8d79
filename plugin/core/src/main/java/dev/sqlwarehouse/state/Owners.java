package dev.sqlwarehouse.state;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.sql.Relation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Records which node, of which kind, builds each relation. */
public final class Owners {
    /** Names the last node to claim a relation. */
    public record Owner(Relation relation, String project, String nodeId, NodeKind kind) {
        /** A table in the place of its view is someone else's, and so is a materialized view in the place of its table. */
        public boolean mayHaveBuilt(RelationKind present) {
            return switch (kind) {
                case VIEW -> present == RelationKind.VIEW;
                case MATERIALIZED_VIEW, SCRIPTED -> true;
                case UNLISTED -> false;
                default -> present != RelationKind.MATERIALIZED_VIEW;
            };
        }
    }

    /** Holds a row of the table. One without an owner gives the relation up. */
    private record Claim(long number, Relation relation, Optional<Owner> owner) {
        static Claim of(ResultSet row, StatementContext context) throws SQLException {
            var relation = new Relation(row.getString("schema_name"), row.getString("relation_name"));
            String project = row.getString("project");
            String nodeId = row.getString("node_id");
            return new Claim(
                    row.getLong("claim_number"),
                    relation,
                    NodeKind.of(row.getString("kind")).map(kind -> new Owner(relation, project, nodeId, kind)));
        }

        List<@Nullable String> cells() {
            return Arrays.asList(
                    String.valueOf(number),
                    relation.schema(),
                    relation.name(),
                    owner.map(Owner::project).orElse(""),
                    owner.map(Owner::nodeId).orElse(""),
                    owner.map(present -> present.kind().word()).orElse(""));
        }
    }

    private final StateSchema state;
    private final Dialect dialect;
    private final Map<Relation, Owner> byRelation = new LinkedHashMap<>();
    private long lastClaim;

    public Owners(Session session, StateSchema state) {
        this.state = state;
        this.dialect = session.dialect();
        catchUp(session);
    }

    /** Reads what other runs have claimed and given up. */
    public synchronized void catchUp(Session session) {
        state.read(session, StateTable.OWNERS, Claim::of, "select * from %s order by claim_number")
                .forEach(this::remember);
    }

    private void remember(Claim claim) {
        lastClaim = Math.max(lastClaim, claim.number());
        byRelation.remove(dialect.identity(claim.relation()));
        claim.owner().ifPresent(owner -> byRelation.put(dialect.identity(claim.relation()), owner));
    }

    public synchronized Optional<Owner> of(Relation relation) {
        return Optional.ofNullable(byRelation.get(dialect.identity(relation)));
    }

    /** The latest claim comes last. */
    public synchronized List<Owner> all() {
        return List.copyOf(byRelation.values());
    }

    /** Holds claims that are yet to be written, by {@code steps}. */
    public static final class Pending {
        private final List<Claim> claims;
        private final List<Step> steps;

        private Pending(List<Claim> claims, List<Step> steps) {
            this.claims = claims;
            this.steps = steps;
        }

        public List<Step> steps() {
            return steps;
        }
    }

    /** Claims only what is not yet recorded, so a run of an unchanged project writes nothing here. */
    public synchronized Pending prepareClaim(Session session, String project, List<Buildable> nodes) {
        return pending(
                session,
                nodes.stream()
                        .map(node -> new Owner(
                                node.relation(),
                                project,
                                node instanceof Pipe pipe ? pipe.target().id() : node.id(),
                                node.builds()))
                        .filter(owner -> !of(owner.relation()).equals(Optional.of(owner)))
                        .distinct()
                        .map(owner -> new Claim(lastClaim + 1, owner.relation(), Optional.of(owner)))
                        .toList());
    }

    /** Gives a relation the owner of another, or none, under this node's id. */
    public synchronized Pending prepareLike(Session session, Relation relation, Optional<Owner> other, String nodeId) {
        return pending(session, List.of(like(relation, other, nodeId)));
    }

    /** Makes that claim in memory alone, for a dry run. */
    public synchronized void assumeLike(Relation relation, Optional<Owner> other, String nodeId) {
        remember(like(relation, other, nodeId));
    }

    private Claim like(Relation relation, Optional<Owner> other, String nodeId) {
        return new Claim(
                lastClaim + 1,
                relation,
                other.map(owner -> new Owner(relation, owner.project(), nodeId, owner.kind())));
    }

    public synchronized void committed(Pending pending) {
        pending.claims.forEach(this::remember);
    }

    public void claim(Session session, String project, List<Buildable> nodes) {
        write(session, prepareClaim(session, project, nodes));
    }

    public void claim(Session session, Owner owner) {
        if (!of(owner.relation()).equals(Optional.of(owner))) {
            write(session, prepareLike(session, owner.relation(), Optional.of(owner), owner.nodeId()));
        }
    }

    /** Says that nothing owns these relations any more. */
    public synchronized void release(Session session, List<Relation> relations) {
        write(
                session,
                pending(
                        session,
                        relations.stream()
                                .map(relation -> new Claim(lastClaim + 1, relation, Optional.empty()))
                                .toList()));
    }

    private Pending pending(Session session, List<Claim> claims) {
        if (claims.isEmpty()) {
            return new Pending(claims, List.of());
        }
        lastClaim++;
        return new Pending(
                claims,
                List.of(new Step.Append(
                        state.ensure(session, StateTable.OWNERS),
                        StateTable.OWNERS.columns(),
                        claims.stream().map(Claim::cells).toList())));
    }

    private void write(Session session, Pending pending) {
        if (!pending.steps.isEmpty()) {
            session.writer().publish(pending.steps);
            committed(pending);
        }
    }
}
