package dev.sqlwarehouse.materialize.mirror;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.database.LogReader;
import dev.sqlwarehouse.ingest.database.RemoteConnection;
import dev.sqlwarehouse.ingest.database.RemoteReader;
import dev.sqlwarehouse.ingest.database.RemoteTable;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.state.position.MirrorState;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Holds one snapshot of an application's table, and reads from it what a mirror lacks. */
final class MirrorSnapshot {
    private final BuildTarget target;
    private final DatabaseInput input;
    private final MirrorColumns columns;
    private final MirrorFetch fetch;
    private final Optional<MirrorCursor> cursor;
    private final Optional<LogReader> log;
    private final String publication;
    private final String origin;

    /** Takes the snapshot, and refuses a table that cannot be mirrored by the pipe's method. */
    MirrorSnapshot(BuildTarget target, DatabaseInput input, RemoteConnection connection, String slotName, Instant now) {
        RemoteReader reader = RemoteReader.of(connection, input);
        RemoteTable table = reader.begin();
        this.target = target;
        this.input = input;
        this.columns = MirrorColumns.of(table, input, target.node().describedColumns(), target.dialect());
        this.fetch = new MirrorFetch(target.staging(), target.sql(), input, reader, columns);
        this.cursor = input.cursor().map(config -> MirrorCursor.of(columns, input, config, now));
        this.log = input.method() == DatabaseInput.Method.LOG
                ? Optional.of(new LogReader(connection, reader, input, slotName))
                : Optional.empty();
        log.ifPresent(this::checkLog);
        this.publication = log.map(LogReader::publicationVersion).orElse("");
        this.origin = Fingerprint.of(
                input.login().address(),
                input.signature(),
                table.generation(),
                StoredText.columns(columns.columns()),
                StoredText.columns(columns.rowKey().columns()),
                publication);
    }

    private void checkLog(LogReader reading) {
        List<String> key =
                columns.key().stream().map(column -> column.remote().name()).toList();
        if (!columns.provenUnique()) {
            throw new WarehouseException(
                    input.locationOf("key"),
                    "the method log looks rows up by their key, and no unique index of columns that are NOT NULL covers "
                            + key,
                    "there, run: create unique index on " + input.tableName() + " (" + String.join(", ", key)
                            + "); or use the method compare");
        }
        reading.check(key);
    }

    MirrorColumns columns() {
        return columns;
    }

    MirrorFetch fetch() {
        return fetch;
    }

    Optional<LogReader> log() {
        return log;
    }

    MirrorState state(MirrorState last, Optional<String> position, long rows) {
        return new MirrorState(origin, position, publication, rows, last.slots());
    }

    /** A new slot has to wait for every running transaction, so the old one is kept wherever it can still be read. */
    Optional<String> placeInLog(MirrorState last) {
        return log.filter(reading -> !publication.isEmpty() && publication.equals(last.publication()))
                .flatMap(LogReader::skip);
    }

    Optional<String> cursorAfter(Staged all) {
        return cursor.flatMap(column -> column.latestIn(all, target.staging()));
    }

    /** Returns just what has changed, where the method can tell that and the mirror is as its last run left it. */
    Optional<MirrorFetch.Partial> changesSince(MirrorState last) {
        return last.position()
                .filter(position ->
                        last.origin().equals(origin) && target.staging().hasRows(target.relation(), last.rows()))
                .flatMap(position -> cursor.isPresent()
                        ? fetch.byCursor(cursor.get(), position)
                        : fetch.byLog(log.orElseThrow(), position));
    }
}
