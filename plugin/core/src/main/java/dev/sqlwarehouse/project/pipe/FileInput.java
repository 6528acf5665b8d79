package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.Duration;
import java.util.Optional;

/**
 * Describes files in a folder or a bucket.
 *
 * @param path relative to the project's directory, or to the bucket
 * @param format empty where each file's name tells it
 */
public record FileInput(
        Location location,
        PathPattern path,
        Optional<Bucket> bucket,
        Optional<Format> format,
        boolean purges,
        OnChange onChange,
        OnDuplicate onDuplicate,
        Duration minAge,
        boolean header,
        CsvOptions text)
        implements RecordInput {

    static final Key ON_CHANGE =
            Key.choice("on_change", OnChange.class, "What to do when a loaded file has other content; fail by default");
    static final Key ON_DUPLICATE = Key.choice(
            "on_duplicate",
            OnDuplicate.class,
            "What to do with content that is loaded under another name; fail by default");
    static final Keys KEYS = Keys.of(
                    "a pipe's files",
                    Key.text("path", "A pattern, relative to the pom or as s3://BUCKET/...")
                            .required(),
                    Key.choice("format", Format.class, "By default, each file's name tells it"),
                    Key.choice(
                            "after_load",
                            AfterLoad.class,
                            "purge deletes loaded files, if warehouse.allowPurge is set"),
                    ON_CHANGE,
                    ON_DUPLICATE,
                    Key.of("min_age", Shape.Plain.DURATION, "Leaves files that were modified more recently than this"),
                    Key.flag("header", "false for CSV without column names"))
            .and(Bucket.KEYS)
            .and(CsvSettings.LAYOUT)
            .and(CsvSettings.SPELLING);

    /** Says how a file holds its records. */
    public enum Format {
        CSV,
        JSONL,
        PARQUET
    }

    /** Says what to do when a loaded file has other content. */
    public enum OnChange {
        FAIL,
        REPLACE,
        IGNORE
    }

    /** Says what to do with a file whose content has been loaded under another name. */
    public enum OnDuplicate {
        WARN,
        SKIP,
        FAIL
    }

    private enum AfterLoad {
        KEEP,
        PURGE
    }

    static FileInput of(Mapping files) {
        KEYS.check(files);
        String path = files.requiredText("path");
        Optional<Bucket> bucket = Bucket.ofPathIn(files);
        return new FileInput(
                files.locationOf("path"),
                bucket.map(remote -> PathPattern.of(remote.keyOf(path))).orElseGet(() -> PathPattern.ofLocal(path)),
                bucket,
                files.choice("format", Format.class),
                files.choice("after_load", AfterLoad.class).orElse(AfterLoad.KEEP) == AfterLoad.PURGE,
                files.choice("on_change", OnChange.class).orElse(OnChange.FAIL),
                files.choice("on_duplicate", OnDuplicate.class).orElse(OnDuplicate.FAIL),
                files.duration("min_age").orElse(Duration.ZERO),
                files.flag("header").orElse(true),
                CsvSettings.read(files));
    }

    /** Returns whether the user takes each file for a delivery of its own, whatever it has in common with a loaded one. */
    public boolean repeatsMayLand() {
        return onDuplicate == OnDuplicate.WARN;
    }

    boolean overlaps(FileInput other) {
        return bucket.map(Bucket::name).equals(other.bucket.map(Bucket::name)) && path.overlaps(other.path);
    }
}
