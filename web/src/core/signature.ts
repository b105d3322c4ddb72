// The marks by which a command knows its own earlier output. Every reader passes over them.

export const GENERATOR = "marrow-motion";

/** Ends a line of a text file. An editor or a tool that saves the file again mostly drops it. */
export const TEXT_MARK = " \t\t \t";

export type ArchiveKind = "take" | "rig archive" | "fit" | "skin" | "AMASS file";

/** The last bytes of a zip file: its comment's length, and the comment. */
export function archiveMark(kind: ArchiveKind): Uint8Array {
  const comment = new TextEncoder().encode(`${GENERATOR} ${kind}`);
  return Uint8Array.of(comment.length, 0, ...comment);
}

/** A copy of a zip file that has no comment, with the mark as its comment. */
export function markedArchive(archive: Uint8Array, kind: ArchiveKind): Uint8Array {
  const mark = archiveMark(kind);
  const marked = new Uint8Array(archive.length - 2 + mark.length);
  marked.set(archive);
  marked.set(mark, archive.length - 2);
  return marked;
}
