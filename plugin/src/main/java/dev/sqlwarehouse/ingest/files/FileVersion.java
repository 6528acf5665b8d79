package dev.sqlwarehouse.ingest.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Names a file's content by its length and two unrelated CRCs. They run in hardware, where a digest would take as long
 * as parsing the file.
 */
public final class FileVersion {
    private FileVersion() {}

    public static String of(Path content) throws IOException {
        return ofFirst(Long.MAX_VALUE, content);
    }

    /** Whether the content starts with all of that version's. */
    public static boolean continues(Path content, String version) throws IOException {
        return ofFirst(Long.parseLong(version.substring(0, version.indexOf('-'))), content)
                .equals(version);
    }

    private static String ofFirst(long most, Path content) throws IOException {
        var one = new CRC32C();
        var other = new CRC32();
        byte[] buffer = new byte[1 << 16];
        long length = 0;
        try (InputStream bytes = Files.newInputStream(content)) {
            for (int read; (read = bytes.readNBytes(buffer, 0, (int) Math.min(buffer.length, most - length))) > 0; ) {
                one.update(buffer, 0, read);
                other.update(buffer, 0, read);
                length += read;
            }
        }
        return length + "-" + HexFormat.of().toHexDigits((one.getValue() << 32) | other.getValue());
    }
}
