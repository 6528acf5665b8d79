package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Files in a folder or a bucket.
 *
 * @param path relative to the project's directory, or to the bucket
 * @param format empty where each file's name tells it
 *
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
        implements PipeInput {
    private static final Pattern S3_PATH = Pattern.compile("s3://([^/*?]+)/(.+)");
    private static final List<String> KEYS =
            List.of("path", "format", "after_load", "on_change", "on_duplicate", "min_age", "header");

    /** How a file holds its records. */
    public enum Format {
        CSV,
        JSONL,
        PARQUET
    }

    /** What to do when a loaded file has other content. */
    public enum OnChange {
        FAIL,
        REPLACE,
        IGNORE
    }

    /** What to do with a file whose content has been loaded under another name. */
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
        files.allowOnly(
                "a pipe's files",
                Stream.of(KEYS, Bucket.KEYS, CsvSettings.KEYS)
                        .flatMap(List::stream)
                        .filter(key -> !key.equals("column_types"))
                        .toList());
        String path = files.requiredText("path");
        Matcher s3 = S3_PATH.matcher(path);
        boolean remote = s3.matches();
        if (!remote && path.contains("://")) {
            throw files.invalid(
                    "path",
                    "write landing/*.csv for a folder, or s3://bucket/prefix/*.csv for any store that speaks S3");
        }
        for (String key : Bucket.KEYS) {
            if (!remote && files.get(key).isPresent()) {
                throw new WarehouseException(
                        files.locationOf(key), key + " applies only to a path that starts with s3://", "remove it");
            }
        }
        return new FileInput(
                files.locationOf("path"),
                remote ? PathPattern.of(s3.group(2)) : PathPattern.ofLocal(path),
                remote ? Optional.of(Bucket.of(s3.group(1), files)) : Optional.empty(),
                files.choice("format", Format.class),
                files.choice("after_load", AfterLoad.class).orElse(AfterLoad.KEEP) == AfterLoad.PURGE,
                files.choice("on_change", OnChange.class).orElse(OnChange.FAIL),
                files.choice("on_duplicate", OnDuplicate.class).orElse(OnDuplicate.WARN),
                files.duration("min_age").orElse(Duration.ZERO),
                files.flag("header").orElse(true),
                CsvSettings.read(files));
    }

    boolean overlaps(FileInput other) {
        return bucket.map(Bucket::name).equals(other.bucket.map(Bucket::name)) && path.overlaps(other.path);
    }
}
