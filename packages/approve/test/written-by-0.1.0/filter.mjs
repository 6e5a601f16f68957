export default (text) => text.replace(/^\t\..*\n/gm, '');
