package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.catalog.TransactionSnapshot;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Reads the rows that PostgreSQL's log shows as changed. Only their keys are taken from the log, and the rows from one snapshot
 * of the table. So neither the order of changes nor a value that the log leaves out can matter, and reading twice does no harm.
 */
public final class LogReader {
    private static final int KEYS_AT_ONCE = 10_000;
    private static final int MESSAGES_AT_ONCE = 500;

    private final RemoteConnection connection;
    private final PostgresReader reader;
    private final ReplicationSlot slot;
    private final Publication publication;

    /** The reader's snapshot must have begun. */
    public LogReader(RemoteConnection connection, RemoteReader reader, DatabaseInput input, String slotName) {
        this.connection = connection;
        this.reader = (PostgresReader) reader;
        this.slot = new ReplicationSlot(connection, slotName);
        this.publication = new Publication(connection, input, this.reader.table(), slotName);
    }

    public void check(List<String> key) {
        publication.check(key);
    }

    public String publicationVersion() {
        return publication.version().orElse("");
    }

    /** Ends the snapshot, and starts the log afresh. Returns the position from which it completes any later snapshot. */
    public String restart() {
        reader.end();
        publication.ensure();
        return slot.create();
    }

    /** Returns the position up to which the snapshot holds every change, for a run that reads the whole table. It is empty if the slot is gone. */
    public Optional<String> skip() {
        return slot.confirmed().map(confirmed -> {
            var visibility = new Visibility(confirmed);
            return visibility.until(decode(List.of(), visibility));
        });
    }

    /** Returns whether the slot still holds all the log after a position. */
    public boolean reaches(String position) {
        return slot.confirmed()
                .filter(confirmed -> confirmed.compareTo(LogSequenceNumber.valueOf(position)) <= 0)
                .isPresent();
    }

    /** Takes the changed keys, in the order of the key's columns, and the rows that now have them. Both may come twice. */
    public interface Sink {
        void key(List<String> values);

        void row(List<@Nullable String> cells);
    }

    /** Returns the position up to which the snapshot holds every change. The result is empty if not all changed rows are known. */
    public Optional<String> read(String from, List<RemoteColumn> columns, List<RemoteColumn> key, Sink sink) {
        var changes = new Changes(LogSequenceNumber.valueOf(from), columns, key, sink);
        String end = decode(key.stream().map(RemoteColumn::name).toList(), changes);
        changes.lookUp();
        // A copy of this warehouse may have advanced the slot meanwhile.
        return changes.complete && reaches(from) ? Optional.of(changes.until(end)) : Optional.empty();
    }

    /** Reads the slot without advancing it, up to the present end of the log, which it returns. */
    private String decode(List<String> key, PgOutput.Listener listener) {
        Row now = connection
                .query(
                        "select written, pg_current_wal_flush_lsn() >= written from pg_current_wal_insert_lsn() as written",
                        "")
                .get(0);
        String end = now.text(0);
        if (!PostgresReader.isTrue(now, 1)) {
            // Only what is flushed can be decoded, and it takes a commit to make an idle server flush.
            try (RemoteConnection other = connection.another()) {
                other.query("select txid_current()", "");
            }
            slot.await("select pg_current_wal_flush_lsn() >= ?::pg_lsn", end);
        }
        var messages = new PgOutput(key, listener);
        String peek =
                "select data from pg_logical_slot_peek_binary_changes(?, ?::pg_lsn, null, 'proto_version', '1', 'publication_names', ?)";
        connection.run(peek, slot.grant(), open -> {
            try (PreparedStatement statement = open.prepareStatement(peek)) {
                statement.setFetchSize(MESSAGES_AT_ONCE);
                statement.setString(1, slot.name());
                statement.setString(2, end);
                statement.setString(3, slot.name());
                try (ResultSet results = statement.executeQuery()) {
                    while (results.next()) {
                        messages.read(ByteBuffer.wrap(results.getBytes(1)));
                    }
                }
                return peek;
            }
        });
        return end;
    }

    /** Finds the end of the transactions that the snapshot sees. One that commits later must be read again. */
    private class Visibility implements PgOutput.Listener {
        private final TransactionSnapshot snapshot = TransactionSnapshot.parse(
                connection.query("select txid_current_snapshot()", "").get(0).text(0));
        private LogSequenceNumber visibleUntil;
        private boolean allVisible = true;

        Visibility(LogSequenceNumber from) {
            this.visibleUntil = from;
        }

        @Override
        public void begin(int transaction) {
            allVisible &= snapshot.sees(transaction);
        }

        @Override
        public void commit(long end) {
            if (allVisible && end > visibleUntil.asLong()) {
                visibleUntil = LogSequenceNumber.valueOf(end);
            }
        }

        String until(String endOfLog) {
            return allVisible ? endOfLog : visibleUntil.asString();
        }
    }

    /** Gathers keys, and looks their rows up a batch at a time. */
    private final class Changes extends Visibility {
        private final List<RemoteColumn> columns;
        private final List<RemoteColumn> key;
        private final Sink sink;
        private final Set<List<String>> pending = new LinkedHashSet<>();
        private boolean complete = true;

        Changes(LogSequenceNumber from, List<RemoteColumn> columns, List<RemoteColumn> key, Sink sink) {
            super(from);
            this.columns = columns;
            this.key = key;
            this.sink = sink;
        }

        @Override
        public void key(List<String> values) {
            if (pending.add(values) && pending.size() == KEYS_AT_ONCE) {
                lookUp();
            }
        }

        @Override
        public void unknownRows() {
            complete = false;
        }

        void lookUp() {
            if (complete && !pending.isEmpty()) {
                pending.forEach(values -> sink.key(IntStream.range(0, key.size())
                        .mapToObj(index -> PostgresReader.isBinary(key.get(index))
                                ? PostgresReader.hexOf(values.get(index))
                                : values.get(index))
                        .toList()));
                reader.readKeys(columns, key, pending, sink::row);
            }
            pending.clear();
        }
    }
}
