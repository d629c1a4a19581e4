/** For messages, which end up in logs. */
export const withoutCredentials = (text: string): string =>
  text.replace(/\/\/(?!git@)[^/\s]*@/g, '//***@').replace(/([?&](?!(?:ref|depth)=)[\w-]+=)[^&\s"']+/g, '$1***');
