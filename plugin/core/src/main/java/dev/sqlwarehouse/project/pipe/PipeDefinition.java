package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Represents a pipe as YAML describes it. {@code fields} holds only the columns that do not map by name. */
public record PipeDefinition(
        Location location,
        String name,
        String source,
        String table,
        PipeInput input,
        List<PipeField> fields,
        OnError onError) {
    public static final Keys KEYS = Keys.of(
            "a pipe",
            Key.NAME,
            Key.text("into", "The table to fill, as SOURCE.TABLE").required(),
            Key.of("files", FileInput.KEYS, "The files to read"),
            Key.of("kafka", KafkaInput.KEYS, "The topic to read"),
            Key.of("database", DatabaseInput.KEYS, "The application's table to mirror"),
            Key.of("columns", Shape.mapOf(PipeField.KEYS), "The columns that do not take the field of their own name"),
            Key.choice("on_error", OnError.class, "What becomes of a bad record; fail by default"),
            FileInput.ON_CHANGE,
            FileInput.ON_DUPLICATE,
            Key.DESCRIPTION,
            Key.TAGS,
            Key.of("meta", Shape.Plain.ANYTHING, "Keys of your own"),
            Key.ENABLED,
            Key.text("refresh_interval", "How often watch runs it: a duration, or five cron fields"));

    /** Says what becomes of a bad record. */
    public enum OnError {
        FAIL,
        QUARANTINE
    }

    public static PipeDefinition of(Mapping written) {
        KEYS.check(written);
        String name = written.requiredText("name");
        String[] into = written.requiredText("into").split("\\.", 2);
        if (into.length < 2 || into[0].isBlank() || into[1].isBlank()) {
            throw written.invalid("into", "name a source and one of its tables, as in ads.events");
        }
        var problems = new Problems();
        Optional<PipeInput> input = problems.attempt(() -> input(written));
        Mapping columns = written.mapping("columns");
        List<PipeField> fields = columns.keys().stream()
                .flatMap(column -> problems.attempt(() -> PipeField.of(columns, column)).stream())
                .toList();
        problems.throwIfAny();
        return new PipeDefinition(
                written.location(),
                name,
                into[0],
                into[1],
                input.orElseThrow(),
                fields,
                written.choice("on_error", OnError.class).orElse(OnError.FAIL));
    }

    private static PipeInput input(Mapping written) {
        if (Stream.of("files", "kafka", "database")
                        .filter(key -> written.get(key).isPresent())
                        .count()
                != 1) {
            throw new WarehouseException(
                    written.location(),
                    "a pipe reads either 'files', 'kafka' or a 'database'",
                    "give it exactly one of the three");
        }
        Mapping forFiles = written.filter(Set.of("on_change", "on_duplicate")::contains);
        if (written.get("files").isPresent()) {
            return FileInput.of(forFiles.overriddenBy(written.mapping("files")));
        }
        forFiles.keys().forEach(key -> {
            throw new WarehouseException(written.locationOf(key), key + " applies only to files", "remove it");
        });
        if (written.get("kafka").isPresent()) {
            return KafkaInput.of(written.mapping("kafka"));
        }
        written.filter(Set.of("columns", "on_error")::contains).keys().forEach(key -> {
            throw new WarehouseException(
                    written.locationOf(key),
                    key + " does not apply to a database, whose rows are copied as they are",
                    "remove it; to copy only some columns, declare those in the source's table");
        });
        return DatabaseInput.of(written.mapping("database"));
    }

    /** Returns whether running it changes what it reads from, as a purge or a replication slot does, or that may not be there to read again. */
    public boolean consumesInput() {
        return input instanceof DatabaseInput database
                ? database.method() == DatabaseInput.Method.LOG
                : !(input instanceof FileInput files) || files.purges();
    }

    /** Refuses a pipe that could purge a file before another of these has loaded it. */
    public void refusePurgingFilesOf(Collection<PipeDefinition> all) {
        if (!(input instanceof FileInput own) || !own.purges()) {
            return;
        }
        for (PipeDefinition other : all) {
            if (!other.name.equals(name) && other.input instanceof FileInput theirs && own.overlaps(theirs)) {
                throw new WarehouseException(
                        location,
                        "the pipe " + name + " purges files that the pipe " + other.name + " (" + other.location
                                + ") may also read",
                        "give the two paths that no file can match both of, or use after_load: keep");
            }
        }
    }
}
