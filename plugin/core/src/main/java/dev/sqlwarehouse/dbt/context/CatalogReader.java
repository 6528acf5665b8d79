package dev.sqlwarehouse.dbt.context;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers what a live rendering asks about relations and their columns. */
record CatalogReader(NodeContext context) {
    private Dialect dialect() {
        return context.project().dialect();
    }

    /** Returns the relation with its kind, if it exists. */
    Optional<DbtRelation> find(DbtRelation relation) {
        return find(relation, context.isTest());
    }

    /** With {@code trustsGraph}, a node that was named counts as there, as it must while its rows are tested, or in a dry run. */
    private Optional<DbtRelation> find(DbtRelation relation, boolean trustsGraph) {
        if (context.warehouse().writer().isEmpty()) {
            Relation stored = dialect().identity(relation.stored());
            boolean incremental = context.config().all().text("materialized").equals(Optional.of("incremental"));
            Optional<DbtRelation> self = context.references()
                    .self()
                    .map(DbtRelation::from)
                    .filter(own -> !context.isTest()
                            && dialect().identity(own.stored()).equals(stored));
            // A model that looks for its own table, to read only new rows, must not find it while it is built from
            // nothing.
            if (self.isPresent() && incremental) {
                return self.filter(own -> context.scope().isIncremental());
            }
            Optional<DbtRelation> built =
                    context.references().builderOf(stored).filter(own -> trustsGraph && self.isEmpty());
            if (built.isPresent()) {
                return built;
            }
        }
        return list(relation.stored()).stream().findFirst().map(found -> relation.ofKind(found.kind()));
    }

    /** Returns the relations of a schema, or the one of that name. */
    List<DbtRelation> list(Relation wanted) {
        String catalog = wanted.catalog().isEmpty() ? dialect().database() : wanted.catalog();
        String tables = switch (dialect().engine()) {
            case "postgres" ->
                "(select table_catalog, table_schema, table_name, table_type from information_schema.tables union all select current_database(), schemaname, matviewname, 'MATERIALIZED VIEW' from pg_matviews) as relations";
            case "trino" -> dialect().quote(catalog) + ".information_schema.tables";
            default -> "information_schema.tables";
        };
        // A name without a schema is that of one of the session's temporary tables.
        boolean temporary = wanted.schema().isEmpty();
        String sql = "select table_schema, table_name, table_type from " + tables + " where "
                + (temporary
                        ? "table_type = 'LOCAL TEMPORARY'"
                        : same("table_catalog", catalog) + " and " + same("table_schema", wanted.schema()))
                + (wanted.name().isEmpty() ? "" : " and " + same("table_name", wanted.name())) + " order by 2";
        return context.warehouse().execute(sql).rows().stream()
                .map(row -> new DbtRelation(
                        dialect(),
                        Stream.of(catalog, row.text(0), row.text(1))
                                .map(name -> new DbtRelation.Part(name, true, true))
                                .toList(),
                        row.text(2).endsWith("VIEW")
                                ? row.text(2).toLowerCase(Locale.ROOT).replace(' ', '_')
                                : "table",
                        Optional.empty(),
                        () -> {}))
                .toList();
    }

    List<String> schemas(String database) {
        String view = (dialect().engine().equals("trino") ? dialect().quote(database) + "." : "")
                + "information_schema.schemata";
        return context
                .warehouse()
                .execute("select schema_name from " + view + " where " + same("catalog_name", database) + " order by 1")
                .rows()
                .stream()
                .map(row -> row.text(0))
                .toList();
    }

    private String same(String column, String name) {
        return dialect().engine().equals("postgres")
                ? column + " = " + SqlText.literal(name)
                : (dialect().engine().equals("duckdb") ? "lower(" + column + ")" : column) + " = "
                        + SqlText.literal(name.toLowerCase(Locale.ROOT));
    }

    /** The result is empty for a relation that does not exist. */
    List<DbtColumn> columnsOf(Py relation) {
        if (relation instanceof DbtRelation named) {
            return find(named, true)
                    .map(found -> columnsOf(
                            found.referent().isPresent()
                                    ? found.str()
                                    : dialect().name(found.stored())))
                    .orElse(List.of());
        }
        return columnsOf(relation.str());
    }

    List<DbtColumn> columnsOf(String from) {
        List<Column> columns = context.warehouse().columns(from);
        List<String> spelled = new ArrayList<>();
        return IntStream.range(0, columns.size())
                .mapToObj(place -> DbtColumn.of(columns.get(place), dialect(), () -> {
                    if (spelled.isEmpty()) {
                        spelled.addAll(typeNames(from, columns));
                    }
                    return spelled.get(place);
                }))
                .toList();
    }

    // Asked of a query, since the rows under test, and those of a unit test, are in no catalog.
    private List<String> typeNames(String from, List<Column> columns) {
        String each =
                dialect().engine().equals("postgres") ? "cast(pg_typeof(r.%s) as text) as t%d" : "typeof(r.%s) as t%d";
        String types = IntStream.range(0, columns.size())
                .mapToObj(place -> each.formatted(dialect().name(columns.get(place)), place))
                .collect(joining(", "));
        List<Row> rows = context.warehouse()
                .execute("select " + types + " from (select 1 as one) as single left join (select * from " + from
                        + " limit 0) as r on true")
                .rows();
        return IntStream.range(0, columns.size())
                .mapToObj(place -> rows.isEmpty()
                        ? dialect().type(columns.get(place).type())
                        : rows.get(0).text(place))
                .toList();
    }
}
