package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.manifest.config.Export;
import dev.sqlwarehouse.project.pipe.Bucket;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.FileFormat;
import java.util.Optional;
import java.util.Set;

/** Reads a node's {@code export}. */
final class ExportReader {
    static final Keys KEYS = Keys.of(
                    "an export",
                    Key.text("path", "The file, relative to the pom or as s3://BUCKET/...")
                            .required(),
                    Key.choice("format", FileFormat.class, "By default, the file's name tells it"),
                    Key.flag("escape_formulas", "false leaves CSV cells that a spreadsheet would run as they are"))
            .and(Bucket.KEYS);

    private static final Set<String> CREDENTIALS = Set.of("access_key_id", "secret_access_key", "session_token");

    private ExportReader() {}

    static Optional<Export> read(Mapping config) {
        if (config.get("export").isEmpty()) {
            return Optional.empty();
        }
        Mapping export = KEYS.check(config.mapping("export"));
        String path = export.requiredText("path");
        Optional<FileFormat> named = FileFormat.ofName(path);
        FileFormat format = export.choice("format", FileFormat.class)
                .or(() -> named)
                .filter(chosen -> !path.matches("(?is).*(/|\\*.*|\\.gz|\\.zip)"))
                .orElseThrow(() -> export.invalid("path", "name one file that ends in " + FileFormat.ENDINGS));
        if (named.filter(other -> other != format && !(other == FileFormat.JSON && format == FileFormat.JSONL))
                .isPresent()) {
            throw export.invalid("format", "the path's ending names another; change one of them");
        }
        return Optional.of(new Export(
                config.locationOf("export"),
                path,
                Bucket.ofPathIn(export),
                format,
                export.flag("escape_formulas").orElse(true)));
    }

    /** Artifacts show a node's config. */
    static Mapping withoutCredentials(Mapping config) {
        return config.get("export").isEmpty()
                ? config
                : config.with("export", config.mapping("export").filter(key -> !CREDENTIALS.contains(key)));
    }
}
