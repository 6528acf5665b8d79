package dev.sqlwarehouse.stored;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Makes a short digest by which to tell that some text has changed. */
public final class Fingerprint {
    private Fingerprint() {}

    public static String of(String... parts) {
        MessageDigest digest = sha256();
        for (String part : parts) {
            digest.update(part.getBytes(StandardCharsets.UTF_8));
            digest.update((byte) 0);
        }
        return HexFormat.of().formatHex(digest.digest(), 0, 16);
    }

    /** Takes a checksum, which is much faster than a digest on a large seed. An unreadable file is reported when it is loaded. */
    public static String of(Path file) {
        try (var bytes = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            return bytes.transferTo(OutputStream.nullOutputStream()) + ":"
                    + bytes.getChecksum().getValue();
        } catch (IOException unreadable) {
            return "unreadable";
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
