package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.catalog.IcebergReader;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.stored.Fingerprint;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads Iceberg's metadata through the tables that Trino shows beside each of its own, such as {@code "orders$snapshots"}. */
record MetadataTables(Session session) implements IcebergReader {
    /** Each metadata table is a stage of the query, of which Trino allows 150. */
    private static final int MOST_TABLES_AT_ONCE = 40;

    private static final int SAMPLED_ROWS = 1000;

    /** A metadata file's name starts with its number, which unlike its time depends on no writer's clock. */
    private static final String NUMBER = "coalesce(try_cast(regexp_extract(file, '/v?(\\d+)[^/]*$', 1) as bigint), 0)";

    private static final String TIME = "cast(to_unixtime(\"timestamp\") * 1000 as bigint)";
    private static final String COMMIT = "file || ' ' || cast(" + TIME + " as varchar)";

    /** This is the field in which a file of deletes names the data file of each. */
    private static final int FILE_PATH_FIELD = 2_147_483_546;

    @Override
    public boolean isTable(Relation relation) {
        Dialect dialect = session.dialect();
        Relation name = relation.lowerCase();
        String catalog = name.catalog().isEmpty() ? dialect.database() : name.catalog();
        return !tolerantly("""
                select 1 from %s.information_schema.tables where table_schema = %s and table_name = %s and table_type = 'BASE TABLE'
                and exists (select 1 from system.metadata.catalogs where catalog_name = %4$s and connector_name = 'iceberg')
                and not exists (select 1 from system.metadata.materialized_views where catalog_name = %4$s and schema_name = %2$s and name = %3$s)""".formatted(
                                dialect.quote(catalog), literal(name.schema()), literal(name.name()), literal(catalog)))
                .orElse(List.of())
                .isEmpty();
    }

    @Override
    public Map<Relation, String> commitsOf(List<Relation> tables) {
        Map<Relation, String> commits = new HashMap<>();
        forEach(
                        tables,
                        table -> "select max_by(%s, row(%s, \"timestamp\")) from %s"
                                .formatted(COMMIT, NUMBER, beside(table, "metadata_log_entries")))
                .forEach((table, rows) ->
                        commits.put(table, Fingerprint.of(rows.get(0).text(1))));
        return commits;
    }

    @Override
    public Map<Relation, IcebergLog> logsOf(List<Relation> tables) {
        Map<Relation, IcebergLog> logs = new HashMap<>();
        forEach(tables, table -> """
                select %s, latest_snapshot_id, latest_schema_id, %s, %s, null, null from %s union all
                select null, snapshot_id, parent_id, %s - %s, %s, operation, cast(to_unixtime(committed_at) * 1000 as bigint) from %s""".formatted(
                                COMMIT,
                                NUMBER,
                                TIME,
                                beside(table, "metadata_log_entries"),
                                summary("total-records"),
                                summary("total-position-deletes"),
                                summary("added-records"),
                                beside(table, "snapshots")))
                .forEach((table, rows) -> logOf(rows).ifPresent(log -> logs.put(table, log)));
        return logs;
    }

    private static String summary(String name) {
        return "coalesce(try_cast(element_at(summary, '" + name + "') as bigint), 0)";
    }

    private static Optional<IcebergLog> logOf(List<Row> rows) {
        var log = new IcebergLog(
                rows.stream()
                        .filter(row -> row.cells().get(1) != null)
                        .sorted(Comparator.<Row>comparingLong(row -> row.count(4))
                                .thenComparingLong(row -> row.count(5)))
                        .map(row -> new IcebergVersion(Fingerprint.of(row.text(1)), row.text(2), row.text(3)))
                        .toList(),
                rows.stream()
                        .filter(row -> row.cells().get(1) == null)
                        .map(row -> new IcebergLog.Snapshot(
                                row.text(2),
                                Optional.ofNullable(row.cells().get(3)),
                                switch (row.text(6)) {
                                    case "append" -> IcebergLog.Operation.APPEND;
                                    case "replace" -> IcebergLog.Operation.COMPACTION;
                                    default -> IcebergLog.Operation.REWRITE;
                                },
                                Math.max(0, row.count(4)),
                                row.count(5),
                                Instant.ofEpochMilli(row.count(7))))
                        .collect(toMap(IcebergLog.Snapshot::id, snapshot -> snapshot)));
        return log.snapshots().containsKey(log.version().snapshot()) ? Optional.of(log) : Optional.empty();
    }

    /** A column that was dropped and added again is NULL in every row, so only such a one, or one with fields, needs more than a sample. */
    @Override
    public boolean readsAs(Relation table, String snapshot) {
        Dialect dialect = session.dialect();
        String now = dialect.name(table);
        String then = dialect.atSnapshot(table, snapshot);
        List<Column> columns = session.describe("select * from " + now);
        if (!columns.equals(session.describe("select * from " + then))) {
            return false;
        }
        Row sample = session.query(columns.stream()
                        .map(column -> "count(" + dialect.name(column) + ")")
                        .collect(joining(
                                ", ", "select ", " from (select * from " + now + " limit " + SAMPLED_ROWS + ")")))
                .get(0);
        List<String> doubtful = IntStream.range(0, columns.size())
                .filter(index -> sample.count(index) == 0
                        || columns.get(index).type().standardName().contains("row("))
                .mapToObj(index -> columns.get(index).name())
                .toList();
        return doubtful.isEmpty() || checksum(doubtful, now).equals(checksum(doubtful, then));
    }

    @Override
    public String checksum(List<String> columns, String rows) {
        return session.query(columns.stream()
                        .map(session.dialect()::quote)
                        .collect(joining(", ", "select to_hex(checksum(row(", "))) from " + rows)))
                .get(0)
                .text(0);
    }

    /** The table of all entries reads the manifests of every snapshot, and that of the present ones only the head's. */
    @Override
    public List<FileChange> filesOf(Relation table, List<String> snapshots, boolean onlyAppended) {
        String marked = "element_at(data_file.%s_bounds, " + FILE_PATH_FIELD + ")";
        return session
                .query("""
                select distinct snapshot_id, marks, removed, file_rows, path from (
                    select *, max(if(not marks, record_count)) over (partition by path) as file_rows from (
                        select snapshot_id, data_file.content > 0 as marks, status = 2 as removed, data_file.record_count,
                            if(data_file.content = 0, data_file.file_path, if(data_file.content = 1 and %1$s = %2$s, %1$s)) as path
                        from %3$s))
                where snapshot_id in (%4$s)""".formatted(
                                marked.formatted("lower"),
                                marked.formatted("upper"),
                                beside(table, onlyAppended ? "entries" : "all_entries"),
                                String.join(", ", snapshots)))
                .stream()
                .map(row -> new FileChange(
                        row.text(0),
                        row.text(1).equals("true")
                                ? FileChange.Kind.MARKED
                                : row.text(2).equals("true") ? FileChange.Kind.REMOVED : FileChange.Kind.ADDED,
                        Optional.ofNullable(row.cells().get(4)),
                        row.count(3)))
                .toList();
    }

    @Override
    public String isInFiles(Collection<String> paths) {
        return paths.stream().map(SqlText::literal).collect(joining(", ", "\"$path\" in (", ")"));
    }

    /** Runs a query for each table, many in one statement. Each row starts with one more cell. */
    private Map<Relation, List<Row>> forEach(List<Relation> tables, Function<Relation, String> query) {
        Map<Relation, List<Row>> found = new HashMap<>();
        for (int from = 0; from < tables.size(); from += MOST_TABLES_AT_ONCE) {
            List<Relation> some = tables.subList(from, Math.min(tables.size(), from + MOST_TABLES_AT_ONCE));
            Optional<List<Row>> rows = tolerantly(IntStream.range(0, some.size())
                    .mapToObj(index -> "select " + index + ", * from (" + query.apply(some.get(index)) + ")")
                    .collect(joining(" union all ")));
            rows.ifPresent(all -> found.putAll(all.stream().collect(groupingBy(row -> some.get((int) row.count(0))))));
            if (rows.isEmpty() && some.size() > 1) {
                // One of them has gone, or has become a view.
                some.forEach(table -> found.putAll(forEach(List.of(table), query)));
            }
        }
        return found;
    }

    private Optional<List<Row>> tolerantly(String query) {
        try {
            return Optional.of(session.query(query));
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            return Optional.empty();
        }
    }

    private String beside(Relation table, String kind) {
        return session.dialect().name(table.sibling(table.name() + "$" + kind));
    }
}
