package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Holds the relation that a node builds, what stands there now, the kind of node that built that, and the staging area to work in. */
public record BuildTarget(
        Buildable node,
        Relation relation,
        Optional<ExistingRelation> existing,
        Optional<NodeKind> builtAs,
        StagingArea staging) {
    public Dialect dialect() {
        return staging.dialect();
    }

    /** Returns a scratch table in place of the node's own, for a planner that works on a copy. */
    public BuildTarget inScratch(Staged rows) {
        return new BuildTarget(
                node, rows.table(), Optional.of(ExistingRelation.scratchTable(rows.table())), builtAs, staging);
    }

    public BuildTarget leavingBehind(Set<Attachment> attachments) {
        return new BuildTarget(
                node, relation, existing.map(present -> present.leavingBehind(attachments)), builtAs, staging);
    }

    public String sql() {
        return dialect().name(relation());
    }

    public boolean holdsTable() {
        return existing.filter(present -> present.kind() == RelationKind.TABLE).isPresent();
    }

    /** Returns whether its table stands, and was last built as the kind of node that this one is. */
    public boolean holdsOwnTable() {
        return holdsTable() && builtAs.equals(Optional.of(node.kind()));
    }

    public List<Column> storedColumns() {
        return staging.describe("select * from " + sql());
    }

    /** A view in the table's way must not go before the rows are there, and indexes and contracts are checked on staged rows. */
    public boolean takesUnstagedRows() {
        Storage storage = node.storage();
        return dialect().replacesTableFromQuery()
                && storage.options().indexes().isEmpty()
                && storage.contract().columns().isEmpty()
                && existing.map(present -> holdsTable() && present.indexes().isEmpty())
                        .orElse(true);
    }

    public Plan replaceWith(Staged staged) {
        Staged rows = inContractOrder(staged);
        return Plan.of(
                List.of(replace(RelationKind.TABLE, rows.selectAll(), Optional.of(rows.table()))),
                rows.sql(),
                rows.rows());
    }

    /** Columns that do not match the contract are left as they are, for its check to name. */
    private Staged inContractOrder(Staged rows) {
        Storage.Contract contract = node.storage().contract();
        if (!contract.ordered()) {
            return rows;
        }
        List<Column> actual = staging.describe(rows.selectAll());
        List<Column> ordered = contract.columns().stream()
                .flatMap(column -> Column.find(actual, column.name()).stream())
                .toList();
        return ordered.size() != actual.size() || ordered.equals(actual)
                ? rows
                : staging.stageReplacement("select " + dialect().names("", ordered) + " from " + rows.sql());
    }

    public Step replace(RelationKind kind, String query, Optional<Relation> staged) {
        return new Step.Replace(
                relation(),
                kind,
                query,
                staged,
                staging.spareName(),
                node.storage().options(),
                existing);
    }

    /** Returns the columns that a config key names, or a refusal at the key's line. */
    public List<Column> columnsNamed(String key, List<String> names, List<Column> available) {
        return names.stream()
                .map(
                        name -> Column.find(available, name)
                                .orElseThrow(
                                        () -> refusal(
                                                key,
                                                key + " names the column '" + name + "', which the query does not have",
                                                name.matches("[\\w ]+")
                                                        ? Spelling.suggest(
                                                                name,
                                                                Column.names(available),
                                                                "name one of the query's columns")
                                                        : "name plain columns, as in [\"a\", \"b\"], and compute expressions in the query")))
                .distinct()
                .toList();
    }

    /** Refuses a column whose name or values the engine would cut. */
    public void refuseUnstorable(List<Column> columns) {
        for (Column column : columns) {
            if (column.name().getBytes(StandardCharsets.UTF_8).length
                    > dialect().longestName()) {
                throw new WarehouseException(
                        "the column name '" + column.name() + "' is longer than the engine's limit of "
                                + dialect().longestName() + " bytes",
                        "shorten it");
            }
            if (!dialect().canStore(column.type())) {
                throw refusal(
                        "column_types",
                        "the engine cannot store '" + column.name() + "' as "
                                + column.type().standardName(),
                        "use timestamp(6), or varchar to keep every digit");
            }
        }
    }

    public WarehouseException refusal(String key, String cause, String fix) {
        return new WarehouseException(node.info().config().locationOf(key), cause, fix);
    }
}
