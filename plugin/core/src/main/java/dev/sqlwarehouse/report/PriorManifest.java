package dev.sqlwarehouse.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds what {@code -Dstate} needs of another run's manifest. */
public final class PriorManifest {
    private final Map<String, String> fingerprints = new HashMap<>();
    private final Map<String, String> relationNames = new HashMap<>();

    private final Map<String, String> listedAs = new HashMap<>();

    private PriorManifest() {}

    public static PriorManifest read(Path folder) {
        Path file = Files.isDirectory(folder) ? folder.resolve("manifest.json") : folder;
        var manifest = new PriorManifest();
        try (JsonParser json = new JsonFactory().createParser(file.toFile())) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_STRING && json.getParsingContext().inObject()) {
                    manifest.take(json);
                }
            }
        } catch (IOException unreadable) {
            throw new WarehouseException(
                    "cannot read the manifest " + file + ": "
                            + String.valueOf(unreadable.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse(""),
                    "point -Dstate at a copy of another run's target/warehouse");
        }
        if (manifest.fingerprints.isEmpty()) {
            throw new WarehouseException(
                    file + " was not written by this plugin",
                    "point -Dstate at a copy of another run's target/warehouse");
        }
        return manifest;
    }

    private void take(JsonParser json) throws IOException {
        JsonStreamContext field = json.getParsingContext();
        String within = field.getParent().getCurrentName();
        if (field.getCurrentName().equals(NodeEntries.FINGERPRINT) && field.getNestingDepth() == 4) {
            fingerprints.put(field.getParent().getParent().getCurrentName(), json.getText());
        } else if (field.getCurrentName().equals(NodeEntries.OWN_ID) && field.getNestingDepth() == 4) {
            listedAs.put(json.getText(), field.getParent().getParent().getCurrentName());
        } else if (NodeEntries.PIPES.equals(within)) {
            fingerprints.put(field.getCurrentName(), json.getText());
        } else if (field.getCurrentName().equals("relation_name") && field.getNestingDepth() == 3) {
            relationNames.put(within, json.getText());
        }
    }

    public Optional<String> fingerprint(String id) {
        return Optional.ofNullable(fingerprints.get(listedAs.getOrDefault(id, id)));
    }

    public Optional<Relation> relation(String id) {
        return Optional.ofNullable(relationNames.get(listedAs.getOrDefault(id, id)))
                .map(sql -> {
                    List<String> parts = SqlScanner.tokens(sql).stream()
                            .filter(Token::isName)
                            .map(part -> part.text().replaceAll("^\"|\"$", "").replace("\"\"", "\""))
                            .toList();
                    return new Relation(parts.get(Math.max(0, parts.size() - 2)), parts.get(parts.size() - 1));
                });
    }
}
