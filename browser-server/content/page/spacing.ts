export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
export const block = (text: string): string => `\n\n${text}\n\n`;
