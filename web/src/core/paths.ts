/** A path's last part, after either kind of slash. */
export const baseName = (path: string): string => path.replace(/^.*[/\\]/s, "");

export const stemOf = (path: string): string => baseName(path).replace(/(?<=.)\.[^.]*$/s, "");
