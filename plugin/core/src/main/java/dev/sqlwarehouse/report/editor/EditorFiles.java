package dev.sqlwarehouse.report.editor;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.report.OutputFolder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Sets up VS Code and IntelliJ in {@code base}, for the project whose files lie in {@code directory}. */
public record EditorFiles(Path base, Path directory, Log log) {
    private static final String SCHEMA = ".warehouse-schema.json";
    private static final String EXTENSION = ".vscode/extensions/warehouse-templates/";

    public void write() {

        var output = new OutputFolder(base, new Secrets());
        output.write(SCHEMA, JsonSchema.text());
        output.write(EXTENSION + "package.json", resource("package.json"));
        output.write(EXTENSION + "freemarker.tmLanguage.json", resource("freemarker.tmLanguage.json"));
        log.info("Wrote " + SCHEMA + " and " + EXTENSION);

        String folder =
                base.normalize().relativize(directory.normalize()).toString().replace(File.separatorChar, '/');
        String prefix = folder.isEmpty() ? "" : folder + "/";
        String inJson = StringEscapeUtils.escapeJson(prefix).replace("\\/", "/");
        String inXml = StringEscapeUtils.escapeXml10(folder);
        String prefixInXml = StringEscapeUtils.escapeXml10(prefix);
        offer(output, ".vscode/settings.json", inJson, SCHEMA, inJson + "*");
        offer(output, ".vscode/extensions.json", inJson, "redhat.vscode-yaml");
        offer(output, ".idea/jsonSchemas.xml", prefixInXml, SCHEMA, "\"" + prefixInXml + "*");
        offer(output, ".idea/templateLanguages.xml", inXml, "/" + inXml + "\"");
    }

    /** An editor's own settings may hold the user's, so they are never written over. Those with all the {@code marks} need nothing. */
    private void offer(OutputFolder output, String path, String folder, String... marks) {
        String text = resource(path.substring(path.indexOf('/') + 1)).replace("@folder@", folder);
        Path file = base.resolve(path);
        try {
            if (!Files.exists(file)) {
                output.write(path, text);
                log.info("Wrote " + path);
            } else if (!Stream.of(marks)
                    .allMatch(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)::contains)) {
                log.warn(path + " exists, and is left as it is. Merge this into it:\n" + text);
            }
        } catch (IOException failure) {
            throw new WarehouseException("cannot read " + file + ": " + failure, "");
        }
    }

    private static String resource(String name) {
        try (InputStream content = requireNonNull(EditorFiles.class.getResourceAsStream(name))) {
            return new String(content.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
