package dev.sqlwarehouse.materialize.pipe;

import java.util.regex.Pattern;

/** What the new name of a loaded content says about why it has one. */
enum Renaming {
    /** Only a number or a date differs, as when logs rotate. */
    NUMBERED,
    BACKUP,
    OTHER;

    private static final Pattern BACKUP_WORD =
            Pattern.compile("(?i)(?<!\\p{L})(?:old|bak|backup|orig|original|copy)(?!\\p{L})|~$");
    private static final Pattern NUMBERING = Pattern.compile("\\.gz$|(?<=\\d)[TZ]|\\P{L}");

    static Renaming of(String fromOrigin, String toOrigin) {
        String from = fromOrigin.substring(fromOrigin.lastIndexOf('/') + 1);
        String to = toOrigin.substring(toOrigin.lastIndexOf('/') + 1);
        if (BACKUP_WORD.matcher(to).find() && !BACKUP_WORD.matcher(from).find()) {
            return BACKUP;
        }
        return !from.equals(to) && unnumbered(from).equals(unnumbered(to)) ? NUMBERED : OTHER;
    }

    private static String unnumbered(String name) {
        return NUMBERING.matcher(name).replaceAll("");
    }
}
