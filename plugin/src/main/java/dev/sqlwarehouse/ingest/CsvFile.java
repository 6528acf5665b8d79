package dev.sqlwarehouse.ingest;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.CsvOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;

/** A CSV file that can be read more than once, with the settings that the user gave it. */
record CsvFile(Bytes bytes, Location location, CsvOptions options) {
    /** Opens the content from its start. */
    @FunctionalInterface
    interface Bytes {
        InputStream open() throws IOException;
    }

    WarehouseException refusal(int line, String cause, String fix) {
        return new WarehouseException(location.atLine(line), cause, fix);
    }

    WarehouseException unreadable(Exception cause) {
        return refusal(0, "the file cannot be read: " + cause, "");
    }

    /** Names the formats that people rename to .csv, which would otherwise be blamed on the encoding. */
    void refuseOtherFormats() {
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

    boolean isValidInItsEncoding() {
        try (Reader text =
                new InputStreamReader(bytes.open(), options.encoding().newDecoder())) {
            text.transferTo(Writer.nullWriter());
            return true;
        } catch (CharacterCodingException malformed) {
            return false;
        } catch (IOException failure) {
            throw unreadable(failure);
        }
    }
}
