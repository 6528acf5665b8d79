package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;

/** The relation that a node builds, what stands there now, the kind of node that built that, and the bench to work on. */
public record Site(Buildable node, Optional<Catalog.Occupant> occupant, Optional<String> builtAs, Workbench bench) {
    Dialect dialect() {
        return bench.dialect();
    }

    Relation relation() {
        return node.relation();
    }

    String sql() {
        return dialect().name(relation());
    }

    public boolean holdsTable() {
        return occupant.filter(present -> present.kind() == RelationKind.TABLE).isPresent();
    }

    List<Column> storedColumns() {
        return bench.describe("select * from " + sql());
    }

    Plan replaceWith(Staged rows) {
        return Plan.of(
                List.of(replace(RelationKind.TABLE, rows.selectAll(), Optional.of(rows.table()))),
                rows.sql(),
                rows.rows());
    }

    Step replace(RelationKind kind, String query, Optional<Relation> staged) {
        return new Step.Replace(
                relation(),
                kind,
                query,
                staged,
                bench.spareName(),
                node.storage().options(),
                occupant);
    }

    /** The columns that a config key names, or a refusal at the key's line. */
    List<Column> columnsNamed(String key, List<String> names, List<Column> available) {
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

    WarehouseException refusal(String key, String cause, String fix) {
        return new WarehouseException(node.info().config().locationOf(key), cause, fix);
    }
}
