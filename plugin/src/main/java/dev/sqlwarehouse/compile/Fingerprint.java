package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.project.Mapping;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;

/** A short digest by which to tell that some text has changed. */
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

    /** Words for people, such as tags, change nothing that is built. */
    static String of(String sql, Mapping config) {
        return of(
                sql,
                config.filter(key -> !Set.of("tags", "meta", "description", "enabled")
                                .contains(key))
                        .canonical());
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
