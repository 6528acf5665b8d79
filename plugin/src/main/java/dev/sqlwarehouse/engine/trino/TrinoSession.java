package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.ExistingRelation;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.TableVersion;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlType;
import io.trino.jdbc.TrinoConnection;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class TrinoSession extends Session {
    /** Under the 1,000,000 characters that a statement may have by default. */
    private static final int BATCH_CHARACTERS = 800_000;

    private static final Pattern ERROR = Pattern.compile("(?s)Query failed \\(#[^)]*\\): (?:line (\\d+):\\d+: )?(.*)");
    private static final int USER_CANCELED = 3;
    private static final int EXCEEDED_TIME_LIMIT = 131_075;
    private static final int ICEBERG_COMMIT_ERROR = 84_148_236;

    private final TrinoConnection connection;
    private final TrinoDialect dialect;
    private final ConnectionSettings settings;

    TrinoSession(Connection connection, TrinoDialect dialect, ConnectionSettings settings) throws SQLException {
        super(connection, dialect, settings);
        this.connection = connection.unwrap(TrinoConnection.class);
        this.dialect = dialect;
        this.settings = settings;
        this.connection.setTimeZoneId(settings.zone().getId());
    }

    /** Marks this session's queries in {@code system.runtime.queries}. */
    void label(String source) {
        run("-- label queries " + source, statement -> {
            connection.setClientInfo("ApplicationName", source);
            return source;
        });
    }

    @Override
    public <T> T atomically(Supplier<T> work) {
        return work.get();
    }

    @Override
    public Catalog.Listing list(Set<String> schemas) {
        var listing = Catalog.Listing.empty();
        String wanted = schemas.stream()
                .map(schema -> literal(schema.toLowerCase(Locale.ROOT)))
                .collect(joining(", "));
        for (Row row : query("""
                select 'schema', schema_name, '' from information_schema.schemata
                union all select table_type, table_schema, table_name from information_schema.tables where table_schema in (%s)""".formatted(wanted))) {
            var relation = new Relation(row.text(1), row.text(2));
            switch (row.text(0)) {
                case "schema" -> listing.schemas().add(relation.schema());

                case "VIEW" -> listing.relations().put(relation, RelationKind.VIEW);
                default -> listing.relations().put(relation, RelationKind.TABLE);
            }
        }
        return listing;
    }

    @Override
    public List<Catalog.View> views() {
        return lookUp(
                (row, context) -> new Catalog.View(new Relation(row.getString(1), row.getString(2)), row.getString(3)),
                "select table_schema, table_name, view_definition from information_schema.views");
    }

    /** Once a step has taken effect the plan must not be made anew, so a later step that clashes is tried again by itself. */
    @Override
    public long publish(List<Step> steps) {
        long rows = applyAll(steps.subList(0, Math.min(1, steps.size())));
        for (int index = 1; index < steps.size(); index++) {
            List<Step> step = List.of(steps.get(index));
            try {
                rows = Math.max(rows, new Retries("a write", settings.log()).of(() -> applyAll(step)));
            } catch (DatabaseException failure) {
                throw failure.beyondRetry();
            }
        }
        return rows;
    }

    /** Seven days are the least that Trino lets snapshots be kept by default. */
    @Override
    public void compact(Relation table) {
        for (String procedure : List.of("optimize", "expire_snapshots(retention_threshold => '7d')")) {
            execute("alter table " + dialect.name(table) + " execute " + procedure);
        }
    }

    @Override
    protected long replace(Step.Replace step) {
        Optional<StaleViews> stale =
                step.existing().flatMap(existing -> StaleViews.of(this, existing, () -> describe(step.query())));
        long rows = put(step);
        stale.ifPresent(StaleViews::redefine);
        return rows;
    }

    private long put(Step.Replace step) {
        String name = dialect.name(step.target());
        Optional<RelationKind> otherKind =
                step.existing().map(ExistingRelation::kind).filter(kind -> kind != step.kind());
        if (otherKind.isPresent()) {
            describe(step.query());
            execute("drop " + otherKind.get() + " " + name);
        }
        if (step.kind() == RelationKind.VIEW) {
            ViewSecurity security = step.options()
                    .viewSecurity()
                    .or(() -> step.existing()
                            .filter(existing -> existing.kind() == RelationKind.VIEW)
                            .map(existing ->
                                    StoredView.read(this, step.target()).security()))
                    .orElse(ViewSecurity.DEFINER);
            return execute(
                    "create or replace view " + name + " security " + security.name() + " as\n" + step.query() + "\n");
        }
        if (step.staged().isPresent() && (step.existing().isEmpty() || otherKind.isPresent())) {
            execute("alter table " + dialect.name(step.staged().get()) + " rename to " + name);
            return -1;
        }
        return execute("create or replace " + dialect.tableAs(step.target(), step.query(), step.options()));
    }

    @Override
    protected void rename(Step.Rename step) {
        Relation from = step.existing().relation();
        if (step.moves()) {
            StaleViews.refuseReadersOf(this, step.existing(), step.to());
        }
        Optional<StaleViews> stale = step.moves()
                ? Optional.empty()
                : StaleViews.of(
                        this, step.existing(), () -> step.applyTo(describe("select * from " + dialect.name(from))));
        step.outline(dialect).forEach(this::execute);
        stale.ifPresent(StaleViews::redefine);
    }

    @Override
    protected void addColumns(Step.AddColumns step) {
        Optional<StaleViews> stale = StaleViews.of(
                this,
                step.existing(),
                () -> Stream.concat(
                                describe("select * from " + dialect.name(step.table())).stream(),
                                step.columns().stream())
                        .toList());
        super.addColumns(step);
        stale.ifPresent(StaleViews::redefine);
    }

    /** Rows travel as one JSON text a statement, which Trino reads many times faster than VALUES. */
    @Override
    public void load(Relation table, List<Column> columns, RowSource rows) {
        String values = IntStream.range(0, columns.size())
                .mapToObj(index -> fromText(
                        "cells[" + (index + 1) + "]", columns.get(index).type()))
                .collect(joining(", "));
        Consumer<String> insert = json -> execute(
                "insert into %s (%s) select %s from unnest(cast(json_parse('[%s]') as array(array(varchar)))) as t(cells)"
                        .formatted(dialect.name(table), dialect.names("", columns), values, json));
        var batch = new StringBuilder();
        rows.forEach(row -> {
            String json = row.stream().map(TrinoSession::json).collect(joining(",", "[", "]"));
            if (!batch.isEmpty() && batch.length() + json.length() > BATCH_CHARACTERS) {
                insert.accept(batch.toString());
                batch.setLength(0);
            }
            batch.append(batch.isEmpty() ? "" : ",").append(json);
        });
        if (!batch.isEmpty()) {
            insert.accept(batch.toString());
        }
    }

    private String fromText(String cell, SqlType type) {
        return type.standardName().equalsIgnoreCase("varbinary")
                ? "if(starts_with(%1$s, '\\x'), from_hex(substr(%1$s, 3)), to_utf8(%1$s))".formatted(cell)
                : dialect.cast(cell, type);
    }

    private static String json(@Nullable String cell) {
        return cell == null
                ? "null"
                : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(cell)).replace("'", "''") + '"';
    }

    @Override
    protected LocalDateTime timestampAt(ResultSet results, int index, boolean zoned) throws SQLException {
        List<String> parts = List.of(results.getString(index).split(" ", -1));
        String time = parts.get(1).substring(0, Math.min(parts.get(1).length(), "00:00:00.000000000".length()));
        LocalDateTime local = LocalDateTime.parse(parts.get(0) + "T" + time);
        return zoned
                ? LocalDateTime.ofInstant(local.atZone(ZoneId.of(parts.get(2))).toInstant(), ZoneOffset.UTC)
                : local;
    }

    @Override
    protected DatabaseException.Diagnosis diagnose(SQLException failure, String statement) {
        String text = String.valueOf(failure.getMessage());
        Matcher error = ERROR.matcher(text);
        if (!error.matches()) {
            return new DatabaseException.Diagnosis(
                    DatabaseException.Kind.CONNECTION_LOST,
                    settings.cannotConnect(failure, text.contains("uthenticat")).getMessage(),
                    0);
        }
        String message = error.group(2);
        DatabaseException.Kind kind = switch (failure.getErrorCode()) {
            case USER_CANCELED, EXCEEDED_TIME_LIMIT -> DatabaseException.Kind.CANCELLED;
            // The code also covers a commit whose outcome is unknown, which must not be repeated.
            case ICEBERG_COMMIT_ERROR ->
                message.contains("conflict") || message.contains("Missing required files")
                        ? DatabaseException.Kind.CONFLICT
                        : DatabaseException.Kind.REJECTED;
            default -> DatabaseException.Kind.REJECTED;
        };
        return new DatabaseException.Diagnosis(
                kind, message, error.group(1) == null ? 0 : Integer.parseInt(error.group(1)));
    }

    @Override
    public TableVersion versionOf(Relation table) {
        // A snapshot is read with the columns that it had, and changing columns makes no new one. So it stands for the
        // table only if it is the latest change of any kind.
        String latestChange =
                "if(count(*) filter (where latest_snapshot_id = current_id) = 1 and max_by(latest_snapshot_id, \"timestamp\") = max(current_id), max(current_id))";
        String rows =
                metadataTable(table, "metadata_log_entries") + " cross join (select snapshot_id as current_id from "
                        + metadataTable(table, "refs") + " where name = 'main')";
        return new TableVersion(
                metadata("select " + latestChange + " from " + rows).stream()
                        .flatMap(row -> Stream.ofNullable(row.cells().get(0)))
                        .findFirst(),
                "",
                "",
                Optional.empty());
    }

    /** Compaction, which Iceberg calls replace, moves rows and changes none. */
    @Override
    public boolean onlyGrew(Relation table, String from, String to) {
        Map<String, Row> snapshots = metadata(
                        "select snapshot_id, parent_id, operation, (select max(latest_schema_id) from %s where latest_snapshot_id = snapshot_id) from %s"
                                .formatted(
                                        metadataTable(table, "metadata_log_entries"),
                                        metadataTable(table, "snapshots")))
                .stream()
                .collect(toMap(row -> row.text(0), row -> row));
        Row first = snapshots.get(from);
        Row step = snapshots.get(to);
        if (first == null
                || step == null
                || first.cells().get(3) == null
                || !first.text(3).equals(step.text(3))) {
            return false;
        }
        while (step != null
                && !step.text(0).equals(from)
                && Set.of("append", "replace").contains(step.text(2))) {
            step = snapshots.get(step.text(1));
        }
        return first.equals(step);
    }

    @Override
    public OptionalLong recordedRows(Relation table) {
        return metadata("select coalesce(sum(if(content = 0, record_count, -record_count)), 0) from "
                        + metadataTable(table, "files"))
                .stream()
                .mapToLong(row -> row.count(0))
                .findFirst();
    }

    private String metadataTable(Relation table, String kind) {
        return dialect.name(table.sibling(table.name() + "$" + kind));
    }

    /** No rows for what is no Iceberg table. */
    private List<Row> metadata(String sql) {
        try {
            return query(sql);
        } catch (DatabaseException failure) {
            if (failure.kind() != DatabaseException.Kind.REJECTED) {
                throw failure;
            }
            return List.of();
        }
    }
}
