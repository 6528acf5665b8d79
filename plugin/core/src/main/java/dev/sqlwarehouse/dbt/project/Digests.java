package dev.sqlwarehouse.dbt.project;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Provides the digests by which dbt shortens names and marks its lock file. */
public final class Digests {
    private Digests() {}

    public static String md5(String text) {
        return of("MD5", text);
    }

    public static String sha1(String text) {
        return of("SHA-1", text);
    }

    public static String sha256(String text) {
        return of("SHA-256", text);
    }

    private static String of(String algorithm, String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
