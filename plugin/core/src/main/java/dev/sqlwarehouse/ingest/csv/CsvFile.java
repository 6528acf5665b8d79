package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.UnmarkedText;
import dev.sqlwarehouse.project.CsvOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;
import java.util.HexFormat;

/** Represents a CSV file that can be read more than once, with the settings that the user gave it. */
public record CsvFile(Bytes bytes, Location location, CsvOptions options) {
    /** This is half of a surrogate pair, which no valid text has alone. Unlike an exception, it shows which row is at fault. */
    static final char MALFORMED = 0xdc00;

    /** Opens the content from its start. */
    @FunctionalInterface
    public interface Bytes {
        InputStream open() throws IOException;
    }

    public WarehouseException refusal(int line, String cause, String fix) {
        return new WarehouseException(location.atLine(line), cause, fix);
    }

    public WarehouseException unreadable(Exception cause) {
        return refusal(0, "the file cannot be read: " + cause, "");
    }

    /** Names the formats that people rename to .csv, which would otherwise be blamed on the encoding. */
    public void refuseOtherFormats() {
        try (InputStream content = bytes.open()) {
            String magic = HexFormat.of().formatHex(content.readNBytes(4));
            if (magic.equals("504b0304") || magic.equals("d0cf11e0")) {
                throw refusal(
                        1,
                        "this is a spreadsheet workbook or a ZIP archive, not CSV text",
                        "open it and save the sheet as \"CSV UTF-8\"");
            }
            if (magic.startsWith("1f8b")) {
                throw refusal(1, "this is a gzip archive, not CSV text", "unpack it");
            }
        } catch (IOException failure) {
            throw unreadable(failure);
        }
    }

    /** Returns the text, with {@link #MALFORMED} for each sequence that is not valid. A byte order mark beats the setting. */
    Reader open() throws IOException {
        var text = UnmarkedText.of(bytes.open());
        return new InputStreamReader(
                text.bytes(),
                text.encoding()
                        .orElse(options.encoding())
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(MALFORMED)));
    }
}
