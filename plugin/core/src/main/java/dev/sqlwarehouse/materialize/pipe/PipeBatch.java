package dev.sqlwarehouse.materialize.pipe;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.ingest.records.BadRecord;
import dev.sqlwarehouse.ingest.records.RecordSink;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.PipeLedger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the records of one load, good and bad, on their way through a scratch table. */
final class PipeBatch implements AutoCloseable {
    /** A batch ends with the file or poll that takes it past this much input. */
    static final long MOST_BYTES = 128L << 20;

    private static final Column PART = new Column("__part", SqlType.INTEGER);

    private final Session session;
    private final Log log;
    private final List<Column> columns;
    private final PipeTable table;
    private final PipeReport report;
    private final Relation scratch;
    private final boolean quarantines;
    private final List<Column> staged;
    private final List<Part> parts = new ArrayList<>();
    private String stagedRows = "";

    PipeBatch(
            Session session,
            PipeLoader.Destination destination,
            PipeDefinition.OnError onError,
            List<Column> columns,
            PipeTable table,
            PipeReport report) {
        this.session = session;
        this.log = destination.log();
        this.columns = columns;
        this.table = table;
        this.report = report;
        this.scratch = session.dialect().temporary(destination.scratchNames().beside(destination.table()));
        this.quarantines = onError == PipeDefinition.OnError.QUARANTINE;
        this.staged = PipeColumns.join(
                columns,
                quarantines
                        ? List.of(PART, PipeColumns.POSITION, PipeColumns.REASON, PipeColumns.RECORD)
                        : List.of(PART, PipeColumns.POSITION));
    }

    /** Is told of a bad record that is not quarantined. */
    @FunctionalInterface
    interface Refusal {
        void of(long position, BadRecord why);
    }

    /** Opens the batch's parts. */
    @FunctionalInterface
    interface Intake {
        Part open(String origin, String version, Refusal refusal);
    }

    /** Holds the records of one file or partition. They are left out of the load unless it is kept. */
    final class Part implements RecordSink {
        private final String number = String.valueOf(parts.size());
        private final String origin;
        private final String version;
        private final Refusal refusal;
        private final Consumer<List<@Nullable String>> rows;
        private final @Nullable String[] row = new String[staged.size()];
        private final List<@Nullable String> rowView = Arrays.asList(row);
        private long good;
        private long bad;
        private long nextPosition;
        private boolean kept;

        private Part(String origin, String version, Refusal refusal, Consumer<List<@Nullable String>> rows) {
            this.origin = origin;
            this.version = version;
            this.refusal = refusal;
            this.rows = rows;
            row[columns.size()] = number;
        }

        @Override
        public void accept(long position, @Nullable String[] cells) {
            System.arraycopy(cells, 0, row, 0, cells.length);
            send(position);
            good++;
        }

        @Override
        public void reject(long position, String record, BadRecord why) {
            if (!quarantines) {
                refusal.of(position, why);
                return;
            }
            Arrays.fill(row, 0, columns.size(), null);
            row[row.length - 2] = storable(why.reason());
            row[row.length - 1] = storable(record);
            send(position);
            Arrays.fill(row, row.length - 2, row.length, null);
            bad++;
        }

        private void send(long position) {
            row[columns.size() + 1] = String.valueOf(position);
            rows.accept(rowView);
            nextPosition = position + 1;
        }

        boolean hasGoodRows() {
            return good > 0;
        }

        long nextPosition() {
            return nextPosition;
        }

        void keep() {
            kept = true;
        }
    }

    // PostgreSQL has no NUL in text.
    private static String storable(String text) {
        return text.replace("\0", "\\u0000");
    }

    /** The reader must not use the session, which is busy taking its records. */
    void stage(Consumer<Intake> reader) {
        stagedRows = session.writer()
                .stage(
                        scratch,
                        staged,
                        rows -> reader.accept((origin, version, refusal) -> {
                            var part = new Part(origin, version, refusal, rows);
                            parts.add(part);
                            return part;
                        }));
    }

    void commit(List<PipeLedger.Entry> replaced, List<PipeLedger.Entry> entries) {
        List<Part> kept = parts.stream().filter(part -> part.kept).toList();
        if (kept.isEmpty() || entries.isEmpty()) {
            table.note(entries);
            return;
        }
        // Names travel once a part, not once a row.
        String records = kept.stream()
                .map(part -> "(" + part.number + ", " + literal(part.origin) + ", " + literal(part.version) + ")")
                .collect(joining(
                        ", ",
                        "select r.*, p._origin, p._origin_version from " + stagedRows + " as r join (values ",
                        ") as p(__part, _origin, _origin_version) on r.__part = p.__part"));
        long good = kept.stream().mapToLong(part -> part.good).sum();
        long bad = kept.stream().mapToLong(part -> part.bad).sum();
        table.commit(
                new PipeTable.Rows(
                        columns,
                        records + (quarantines ? " where r._reason is null" : ""),
                        good,
                        records + " where r._reason is not null",
                        bad),
                replaced,
                entries);
        report.committed(good, bad);
    }

    @Override
    public void close() {
        try {
            session.writer().discard(scratch, RelationKind.TABLE);
        } catch (DatabaseException failure) {
            log.debug("The next run will drop " + scratch + ": " + failure.getMessage());
        }
    }
}
